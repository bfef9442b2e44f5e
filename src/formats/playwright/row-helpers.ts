import { ROW_FIELD_SELECTORS, ROW_SELECTOR } from '../../util/row-selectors.ts';
import { toStringLiteral } from './code.ts';

/** The exported functions that identify a row which no Playwright locator can select. */
export const ROW_HELPER_SOURCES: Record<'toDigest' | 'findRow' | 'confirmRow', string> = {
  toDigest: String.raw`
/** The 32-bit FNV-1a digest that a recording stores in place of a field's value. */
function toDigest(value: string): string {
  const text = value.normalize('NFKC').replace(/[‘’]/g, "'").replace(/[“”]/g, '"').toLowerCase().replace(/\s+/g, ' ').trim();
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return '~' + (hash >>> 0).toString(16).padStart(8, '0');
}`,

  findRow: `
/** The row that shows \`texts\` and whose fields have \`digests\`, by index. Among identical rows, the one at \`position\`. */
async function findRow(rows: Locator, position: number, digests: Record<number, string>, ...texts: RegExp[]): Promise<Locator> {
  let rowIndex: number | undefined;
  const search = expect.poll(async () => {
    const contents = await rows.evaluateAll((elements: HTMLElement[], selectors) =>
      elements.map((row, index) => ({
        index,
        text: row.innerText,
        values: selectors.flatMap((selector) => Array.from(row.querySelectorAll<HTMLInputElement>(selector))).map((field) => {
          if (field.matches('[type=checkbox], [type=radio], [aria-checked]')) return field.checked ?? field.ariaChecked === 'true' ? '☑' : '☐';
          if (field instanceof HTMLSelectElement) return Array.from(field.selectedOptions, ({ label }) => label).join(', ');
          return field.matches('input, textarea') ? field.value : (field.ariaValueNow ?? field.textContent ?? '');
        }),
      })),
      [${ROW_FIELD_SELECTORS.map(toStringLiteral).join(', ')}],
    );
    const matches = contents.filter(({ text, values }) =>
      texts.every((pattern) => pattern.test(text)) &&
      Object.entries(digests).every(([index, digest]) => toDigest(values[Number(index)] ?? '') === digest),
    );
    const areIdentical = new Set(matches.map(({ values }) => String(values))).size === 1;
    rowIndex = matches.find(({ index }) => matches.length === 1 || (areIdentical && index === position))?.index;
    return rowIndex;
  });
  await search.toBeDefined().catch(() => {});
  return rowIndex === undefined ? rows.filter({ hasText: /no single row has the recorded values(?!)/ }) : rows.nth(rowIndex);
}`,

  confirmRow: `
/** \`element\` if its row shows \`texts\`, else a locator that matches nothing. \`label\` may be an image or beside the row. */
async function confirmRow(element: Locator, texts: RegExp[], label?: RegExp): Promise<Locator> {
  const readContext = () =>
    element.evaluateAll((elements: HTMLElement[]) =>
      elements.map((target) => {
        let box = target.parentElement;
        while (box?.parentElement && box.innerText.trim() === target.innerText?.trim()) box = box.parentElement;
        const row = target.closest<HTMLElement>(${toStringLiteral(ROW_SELECTOR)}) ?? box ?? target;
        const pinnedParts = row.closest('[role=grid], [role=treegrid]')?.querySelectorAll(\`[aria-rowindex="\${row.ariaRowIndex}"]\`);
        let next = target.nextSibling;
        while (next && !next.textContent?.trim()) next = next.nextSibling;
        const nodes = [row.querySelector('img[alt]:not([alt=""])') ?? row.previousElementSibling, next, ...Array.from(pinnedParts ?? [])];
        const labels = nodes.map((node) => (node instanceof HTMLImageElement ? node.alt : node instanceof HTMLElement ? node.innerText : node?.textContent));
        return { text: row.innerText, label: labels.join('\\n') };
      }),
    );
  const isRecordedRow = async () =>
    (await readContext()).some((row) => texts.every((pattern) => pattern.test(row.text)) && (label?.test(row.label) ?? true));
  const isConfirmed = await expect.poll(isRecordedRow).toBe(true).then(() => true, () => false);
  return isConfirmed ? element : element.filter({ hasText: /another row is at the recorded position(?!)/ });
}`,
};
