/** Actions performed by script. Input events cannot perform them, because the controls open native browser UI. */

import type { UploadFile } from '../../capability/inputs.ts';
import type { ActionOf, OptionMatch } from '../../capability/schema.ts';
import { matchOptions } from '../../capability/select-options.ts';
import { collapseWhitespace } from '../../util/text-matching.ts';
import { waitForAnimationFrames } from './timers.ts';

function dispatchChangeEvents(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

export function setInputValue(input: HTMLInputElement, value: string): string | undefined {
  const probe = input.cloneNode() as HTMLInputElement;
  probe.value = value;
  const isAccepted =
    input.type === 'range' ? probe.valueAsNumber === Number(value) : probe.value.toLowerCase() === value.toLowerCase();
  if (!isAccepted) return `unable to take "${value}" as a ${input.type} value`;
  input.value = value;
  dispatchChangeEvents(input);
}

/** Lists the first options for an error message, with their values unless the match is by label. */
function describeOptions(options: HTMLOptionElement[], by: OptionMatch): string {
  const descriptions = options
    .slice(0, 8)
    .map(({ label, value }) => `"${collapseWhitespace(label)}"${by === 'label' ? '' : ` with value "${value}"`}`);
  return descriptions.join(', ') || 'none';
}

function findOption(select: HTMLSelectElement, expected: string, by: OptionMatch): HTMLOptionElement | string {
  const options = [...select.options];
  const matches = matchOptions(options, expected, by);
  const [option] = matches;
  if (!option) return `without an option "${expected}" (it has ${describeOptions(options, by)})`;
  if (new Set(matches.map(({ value }) => value)).size > 1) {
    const advice = ` (${describeOptions(matches, by)}; set the action's "by" to "label" or "value")`;
    return `offering "${expected}" more than once${by === 'labelOrValue' ? advice : ''}`;
  }
  return option.matches(':disabled') ? `refusing the disabled option "${expected}"` : option;
}

/** A label may contain commas, so the longest sequence of segments that matches a label wins. */
function findOptions(select: HTMLSelectElement, list: string, by: OptionMatch): HTMLOptionElement[] | string {
  const segments = list.trim() ? list.split(/(?<=[,;\n])/) : [];
  const selectedOptions: HTMLOptionElement[] = [];
  for (let start = 0, end = 0; start < segments.length; start = end) {
    let option: HTMLOptionElement | string = '';
    for (end = Math.min(segments.length, start + 6); end > start; end--) {
      option = findOption(
        select,
        segments
          .slice(start, end)
          .join('')
          .replace(/[,;\n]$/, '')
          .trim(),
        by,
      );
      if (typeof option !== 'string') break;
    }
    if (typeof option === 'string') return option;
    selectedOptions.push(option);
  }
  return selectedOptions;
}

/** Returns the selected options, or the reason that none was selected. */
export function selectOptions(
  element: Element | undefined,
  value: string,
  by: OptionMatch,
): HTMLOptionElement[] | string {
  if (!(element instanceof HTMLSelectElement)) return 'not a list to choose from';
  const found = element.multiple ? findOptions(element, value, by) : findOption(element, value, by);
  if (typeof found === 'string') return found;
  const selectedOptions = [found].flat();
  element.focus({ preventScroll: true });
  if (selectedOptions.length === element.selectedOptions.length && selectedOptions.every((option) => option.selected))
    return selectedOptions;
  for (const option of element.options)
    if (element.multiple || selectedOptions.includes(option)) option.selected = selectedOptions.includes(option);
  dispatchChangeEvents(element);
  return selectedOptions;
}

/** Through a `DataTransfer`, which needs no access to file URLs. */
export function setInputFiles(input: Element | undefined, files: UploadFile[]): string | undefined {
  if (!(input instanceof HTMLInputElement) || input.type !== 'file') return 'not a file input';
  if (input.disabled) return 'disabled';
  if (files.length > 1 && !input.multiple) return 'taking only one file';
  const transfer = new DataTransfer();
  for (const { name, mimeType, base64 } of files) {
    transfer.items.add(
      new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type: mimeType }),
    );
  }
  input.files = transfer.files;
  dispatchChangeEvents(input);
}

export async function scrollElement(
  element: Element,
  { x, y, unit }: Pick<ActionOf<'scroll'>, 'x' | 'y' | 'unit'>,
): Promise<boolean> {
  const scroller =
    element === document.body || element === document.documentElement
      ? (document.scrollingElement ?? element)
      : element;
  const { scrollTop, scrollLeft, scrollHeight, clientHeight } = scroller;
  const top = { pixels: y, percent: ((scrollHeight - clientHeight) * y) / 100, screens: scrollTop + clientHeight * y }[
    unit ?? 'pixels'
  ];
  scroller.scrollTo({ left: x, top, behavior: 'instant' });
  await waitForAnimationFrames(2);
  return scroller.scrollTop !== scrollTop || scroller.scrollLeft !== scrollLeft;
}
