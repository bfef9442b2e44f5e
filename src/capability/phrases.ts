/** The phrases that the descriptions of actions and checks are built from. */
import { CELL_SEPARATOR } from '../util/text-matching.ts';
import { humanizeFieldName } from './names.ts';
import type { ActionOf, Check, Locator, Modifier, Text } from './schema.ts';
import { formatText, getReferences } from './text.ts';

const truncate = (text: string): string => (text.length > 60 ? `${text.slice(0, 59)}…` : text);

export const describeText = (text: Text): string => truncate(formatText(text));

/** Describes an element for display: its quoted name if it has one, else its role or tag. */
export function describeTarget({ fingerprint, hint }: Locator): string {
  if (!fingerprint) return hint ? `"${truncate(hint)}"` : 'the element';
  const { name, label, text, attributes, role, tag } = fingerprint;
  const caption =
    name ??
    label ??
    text ??
    attributes?.placeholder ??
    attributes?.title ??
    humanizeFieldName(formatText(attributes?.name ?? ''));
  return caption
    ? `"${truncate(formatText(caption).replace(/[\s:*]+$/, '') || formatText(caption))}"`
    : `the ${role ?? (tag === 'svg' || tag === 'i' ? 'icon' : tag)}`;
}

export function describeCheck(check: Check, format: (text: Text) => string = formatText): string {
  switch (check.kind) {
    case 'visible':
      return `${describeTarget(check.target)} is visible`;
    case 'absent':
      return `${describeTarget(check.target)} is absent`;
    case 'text':
      return `${check.target ? describeTarget(check.target) : 'the page'} ${check.not ? 'does not show' : 'shows'} "${truncate(format(check.text))}"`;
    case 'value':
      return `${describeTarget(check.target)} holds "${truncate(format(check.value))}"`;
    case 'url':
      return `the address holds "${truncate(format(check.url))}"`;
  }
}

/** Like `describeTarget`, plus the input that selects the row. The other cells are specific to the recording. */
export function describeTargetInRow(target: Locator): string {
  const { name, label, row, role } = target.fingerprint ?? {};
  const keys = getReferences(row);
  if (!keys.length || getReferences(name).length) return describeTarget(target);
  const isLabelledByRowCell =
    !name &&
    typeof label === 'string' &&
    formatText(row ?? '')
      .split(CELL_SEPARATOR)
      .includes(label);
  return `${isLabelledByRowCell ? `the ${role ?? 'control'}` : describeTarget(target)} in the row of ${formatText(keys.slice(0, 1))}`;
}

export function getClickVerb({ button, count }: ActionOf<'click'>): string {
  if (button && button !== 'left') return button === 'right' ? 'Right-click' : 'Middle-click';
  return ['Click', 'Double-click', 'Triple-click'][(count ?? 1) - 1] ?? 'Click';
}

export function describeChord(modifiers: Modifier[] | undefined, key: string): string {
  const names = (modifiers ?? []).map((name) => (name === 'ControlOrMeta' ? 'Ctrl/Cmd' : name.replace(/Left$/, '')));
  return [...names, key].join('+');
}
