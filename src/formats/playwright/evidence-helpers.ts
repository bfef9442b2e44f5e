/** The helpers with which an exported test finds its values in the page. */
export const EVIDENCE_HELPER_SOURCES = {
  matchValue: String.raw`
/** Matches the first eight words of the value's first line in any case and punctuation, or its start before an ellipsis. */
function matchValue(value: string): RegExp {
  const characters = [...(value.trim().replace(/\n[^]*/, '').normalize('NFKC').match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).slice(0, 8).join('')];
  const parts = characters.map((character, index) => '[^\\p{L}\\p{N}\\n]*?' + (index < 8 ? character : '(' + character + '|(?=…|\\.{3}))'));
  const letter = '[\\d\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}]';
  return new RegExp(characters.length ? '(?<!' + letter + ')' + parts.join('') + '(?!' + letter + ')' : '', 'iu');
}`,

  expectShown: String.raw`
/** Waits until a visible element in any frame shows one of the spellings. Messages are skipped: they may echo any value. */
async function expectShown(page: Page, selector: string, ...spellings: RegExp[]): Promise<void> {
  const readTexts = (frame: Frame) =>
    frame.locator(selector).evaluateAll((roots) => {
      const readNode = (node: Node): string => {
        if (!(node instanceof Element)) return node instanceof Text ? node.data.replace(/\s+/g, ' ') : '';
        const { display } = getComputedStyle(node);
        if (display === 'none' || node.matches('[role=alert], [role=status], select, textarea')) return '';
        const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
        const text = Array.from(assigned.length ? assigned : (node.shadowRoot ?? node).childNodes, readNode).join('');
        return display === 'inline' && node.localName !== 'br' ? ' ' + text + ' ' : '\n|' + text + '\n';
      };
      const visibleRoots = roots.filter((root) => root.localName === 'body' || root.checkVisibility());
      return visibleRoots.map((root) => ('value' in root ? String(root.value) : readNode(root)));
    });
  const readPage = async () => (await Promise.all(page.frames().map((frame) => readTexts(frame).catch(() => [])))).flat().join('\n').normalize('NFKC');
  const isShown = async () => readPage().then((text) => spellings.some((spelling) => spelling.test(text)));
  await expect.poll(isShown, 'The page shows ' + spellings.at(-1)).toBe(true);
}`,
};
