import { FALSE_PATTERN, TRUE_PATTERN } from '../../lexicon/booleans.ts';
import { MAX_DIALOG_MESSAGE_LENGTH } from '../../replay/dialogs.ts';
import { CALENDAR_LOCALES } from '../../util/dates.ts';
import { NUMBER } from '../../util/numbers.ts';
import { EVIDENCE_HELPER_SOURCES } from './evidence-helpers.ts';
import { ROW_HELPER_SOURCES } from './row-helpers.ts';

/** The functions that an exported test may need. Only those that it calls are written into it. */
export const HELPER_SOURCES = {
  ...ROW_HELPER_SOURCES,
  ...EVIDENCE_HELPER_SOURCES,

  readEnv: `
function readEnv(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(\`Set the environment variable \${name}.\`);
  return value;
}`,

  parseBoolean: `
function parseBoolean(text: string): boolean {
  if (${TRUE_PATTERN}.test(text.trim())) return true;
  if (${FALSE_PATTERN}.test(text.trim())) return false;
  throw new Error(\`"\${text}" is neither yes nor no.\`);
}`,

  throwUnsupported: `
function throwUnsupported(reason: string): void {
  throw new Error(\`This step could not be exported: \${reason}.\`);
}`,

  toPattern: String.raw`
function toPattern(text: string): string {
  return text.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s*');
}`,

  matchExactText: `
/** Matches just this text, in any case and spacing, or this text and then \`next\`. */
function matchExactText(text: string, next?: string): RegExp {
  return new RegExp(\`^\\\\s*\${toPattern(text)}\\\\s*($\${next ? \`|\${toPattern(next)}\` : ''})\`, 'i');
}`,

  matchWholeWords: String.raw`
/** Matches the text as whole words: "Ann" in "Ann Lee" and not in "Anna", "12" in "12 kg" and not in "12.5". */
function matchWholeWords(text: string): RegExp {
  const letter = '[0-9a-z\\u00c0-\\u052f]';
  const start = new RegExp('^' + letter, 'i').test(text) ? '(?<!' + letter + ')' : '';
  const end = new RegExp(letter + '$', 'i').test(text) ? '(?!' + letter + '|(?<=\\d)[.,]\\d)' : '';
  return new RegExp(start + toPattern(text) + end, 'i');
}`,

  matchMessage: String.raw`
/** Matches a message in which # or a number stands for any number, and ••• for redacted text. Every second part is an input. */
function matchMessage(...parts: string[]): RegExp {
  const toLoosePattern = (text: string) => toPattern(text).replace(/\d+|#/g, '(#|\\d[\\d.,:/-]*)').replaceAll('•••', '.+');
  return new RegExp(parts.map((part, index) => (index % 2 ? toPattern(part) : toLoosePattern(part))).join('\\s*'), 'i');
}`,

  buildNumberPattern: String.raw`
/** The pattern of a number however the page groups and pads it: 1250 in "$1,250.00". Undefined for any other value. */
function buildNumberPattern(value: string, notation: string): string | undefined {
  const compact = value.replace(/[\p{Sc}\s'’+]/gu, '');
  const hasDecimalComma = /,\d\d?$|\..*,|\..*\./.test(compact) || (notation === 'decimalComma' && /,|^-?[1-9]\d{0,2}\.\d{3}$/.test(compact));
  const plain = hasDecimalComma ? compact.replace(/\./g, '').replace(',', '.') : compact.replace(/,/g, '');
  const [, sign, whole, fraction] = /^(-?)(0|[1-9]\d*)(?:\.(?=\d)(\d*?)0*)?$/.exec(plain) ?? [];
  if (whole === undefined) return undefined;
  const toDigits = (digits: string) => digits.replace(/\d/g, (digit) => '[' + String.fromCharCode(...[0x30, 0x660, 0x6f0, 0x966, 0x9e6, 0xff10].map((zero) => zero + Number(digit))) + ']');
  const buildSpelling = (group: string, decimal: string) =>
    whole.split(/(?=(?:(?:\d\d)*|(?:\d{3})*)\d{3}$)/).map(toDigits).join('[' + group + "'’\\s]?") +
    (fraction ? decimal + toDigits(fraction) + toDigits('0') + '*' : '(' + decimal + toDigits('0') + '+)?');
  const [withPoint, withComma] = [buildSpelling(',٬', '[.٫]'), buildSpelling('.', ',')];
  // In an unknown notation, "1,250" is 1250 and not 1.25.
  const digits = notation === 'decimalPoint' ? withPoint : notation === 'decimalComma' ? withComma : withPoint + '|(?!\\d{1,3},\\d{3}(?!\\d))' + withComma;
  const minus = '(?<![0-9a-z])[-−–][^\\s\\da-z]{0,2}';
  const start = "(?<!\\d|\\d[.,:'’])(?!(?<=(?<!\\d)\\d{1,3}\\s)\\d{3}(?!\\d))";
  return (sign ? minus : '(?<!' + minus + ')') + start + '(' + digits + ")(?![.,:'’]?\\d|\\s\\d{3}(?!\\d))";
}`,

  buildDatePattern: String.raw`
/** The pattern of a day in numbers or with its month's name. Undefined for any other value. */
function buildDatePattern(value: string, notation: string): string | undefined {
  const [, first, second, third] = (/^(\d{4}|\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d?)$/.exec(value.trim()) ?? []).map(Number);
  if (!first || !second || !third || Math.max(first, third) < 1000) return undefined;
  const isMonthFirst = second > 12 || (first <= 12 && notation === 'monthFirst');
  const [year, month, day] = first > 999 ? [first, second, third] : isMonthFirst ? [third, first, second] : [third, second, first];
  const names = '${CALENDAR_LOCALES.join(' ')}'.split(' ').flatMap((locale) =>
    (['long', 'short'] as const).map((style) => {
      const parts = new Intl.DateTimeFormat(locale, { day: 'numeric', month: style }).formatToParts(new Date(year, month - 1, day));
      return parts.find(({ type }) => type === 'month')!.value.replace(/\.$/, '');
    }),
  );
  const name = '(' + [...new Set(names)].filter((text) => /\p{L}/u.test(text)).map(toPattern).join('|') + ')(?![a-z])\\.?';
  const [d, m, y] = ['0?' + day, '0?' + month, '(' + year + '|' + String(year).slice(2) + ')'];
  const ordinal = d + '(st|nd|rd|th|er|\\.)?(?!\\d)';
  const optionalYear = '(,?[-\\s](de )?' + year + '|(?!\\.?,?[-\\s](de )?\\d{4}))';
  const isUnambiguous = day > 12 || day === month;
  const spellings = [
    [year, m, d].join('[-/.年月년월]\\s?') + '[日일]?',
    [d, m, y].join(isUnambiguous || notation === 'dayFirst' ? '[-/.]\\s?' : '\\.\\s?'),
    ...(isUnambiguous || notation === 'monthFirst' ? [[m, d, y].join('[-/]')] : []),
    ordinal + '[-\\s](de |of )?' + name + optionalYear,
    '(?<![a-z])' + name + '\\s' + ordinal + optionalYear,
  ];
  return '(?<!\\d|\\d[-/.])(' + spellings.join('|') + ')(?!\\d)';
}`,

  matchNumber: `
function matchNumber(value: string, notation = 'unknown'): RegExp {
  return new RegExp(buildNumberPattern(value, notation) ?? matchWholeWords(value), 'i');
}`,

  matchDate: `
function matchDate(value: string, notation = 'unknown'): RegExp {
  return new RegExp(buildDatePattern(value, notation) ?? matchWholeWords(value), 'i');
}`,

  matchSequence: String.raw`
/** Matches the parts one after another. */
function matchSequence(...parts: (string | RegExp)[]): RegExp {
  return new RegExp(parts.map((part) => (typeof part === 'string' ? toPattern(part) : part.source)).join('\\s*'), 'i');
}`,

  matchWholeMessage: String.raw`
/** Matches a whole message in which # stands for any number, and ••• for a key. Every second part is an input. */
function matchWholeMessage(...parts: (string | RegExp)[]): RegExp {
  const toLiteralPattern = (text: string) => toPattern(text).replace(/#/g, '(#|' + /${NUMBER.source.replaceAll(' ', '\\s')}/.source + ')').replaceAll('•••', '\\S+');
  const toInputPattern = (text: string) => buildNumberPattern(text, 'unknown') ?? toPattern(text);
  const patterns = parts.map((part, index) => (typeof part !== 'string' ? part.source : index % 2 ? toInputPattern(part) : toLiteralPattern(part)));
  return new RegExp(['^', ...patterns, '$'].join('\\s*'), 'i');
}`,

  readRows: `
/** Each row's text, and a number that stays with its element. */
function readRows(rows: Locator): Promise<{ id: number; text: string; leadingText: string }[]> {
  return rows.evaluateAll((elements: (HTMLElement & { rowId?: number })[]) =>
    elements.map((element) => {
      const texts = element.innerText.split(/[\\t\\n]/).map((text) => text.trim());
      return { id: (element.rowId ??= Math.random()), text: element.textContent ?? '', leadingText: texts.find((text) => text.length > 2) ?? '' };
    }),
  );
}`,

  findAddedRow: `
/** Waits until the list has gained \`count\` rows, and returns the one at \`index\` among them. */
async function findAddedRow(rows: Locator, before: Awaited<ReturnType<typeof readRows>>, index: number, count: number): Promise<Locator> {
  let added: number[] = [];
  await expect.poll(async () => {
    const after = await readRows(rows);
    const isShifted = before.length > 2 && after.length === before.length && after.slice(1).every((row, i) => row.text === before[i]!.text);
    if (isShifted && after[0]!.text !== before[0]!.text) added = [0];
    else if (after.length !== before.length + count) added = [];
    else {
      const findNewIndexes = (field: 'text' | 'leadingText' | 'id') => after.flatMap((row, i) => (before.some((old) => old[field] === row[field]) ? [] : [i]));
      added = (['text', 'leadingText', 'id'] as const).map(findNewIndexes).find(({ length }) => length === count) ?? [];
    }
    return added.length;
  }, 'The number of rows that this run has added').toBe(count);
  return rows.nth(added[index]!);
}`,

  toSlug: String.raw`
function toSlug(text: string): string {
  return text.toLowerCase().split(/[^\p{L}\p{N}]+/u).filter(Boolean).join('-');
}`,

  encodeFormValue: `
function encodeFormValue(text: string): string {
  return new URLSearchParams({ '': text }).toString().slice(1);
}`,

  locateContainer: `
/** The nearest ancestor of the text that passes the XPath test, such as its row or card. */
function locateContainer(text: Locator, test: string): Locator {
  return text.filter({ visible: true }).locator(\`xpath=ancestor-or-self::\${test}[1]\`);
}`,

  hasPath: String.raw`
/** Whether a URL has this path and hash route. A star stands for any one segment. */
function hasPath(path: string): (url: URL) => boolean {
  const pattern = new RegExp('^' + path.split('*').map(toPattern).join('[^/]*') + '/?$');
  return ({ pathname, hash }) => pattern.test(pathname.replace(/\/$/, '') + '/' + (/^#!?\/[^?]*/.exec(hash) ?? ''));
}`,

  waitForResponse: `
function waitForResponse(page: Page, method: string, path: string, options?: { timeout: number }): Promise<Response> {
  const predicate = (response: Response) => response.request().method() === method && hasPath(path)(new URL(response.url()));
  return page.context().waitForEvent('response', { predicate, ...options });
}`,

  expectSuccess: `
async function expectSuccess(pending: Promise<Response>): Promise<void> {
  const response = await pending;
  expect(response.status(), \`The response to \${new URL(response.url()).pathname}\`).toBeLessThan(400);
}`,

  answerDialogs: `
/** Answers the expected dialogs in turn, and dismisses any other. The function that it returns waits for them. */
function answerDialogs(page: Page, ...expected: { message: RegExp; accept: boolean; answer?: string }[]) {
  const unexpected: string[] = [];
  async function handleDialog(dialog: Dialog): Promise<void> {
    const next = expected[0]?.message.test(dialog.message().slice(0, ${MAX_DIALOG_MESSAGE_LENGTH})) ? expected[0] : undefined;
    if (next) expected = expected.slice(1);
    else unexpected.push(dialog.message());
    await (next?.accept ? dialog.accept(next.answer) : dialog.dismiss());
  }
  page.on('dialog', handleDialog);
  return async () => {
    await expect.poll(() => ({ unexpected, missing: expected })).toEqual({ unexpected: [], missing: [] });
    page.off('dialog', handleDialog);
  };
}`,

  isTextInAnyFrame: `
async function isTextInAnyFrame(page: Page, text: RegExp): Promise<boolean> {
  const counts = page.frames().map((frame) => frame.getByText(text).filter({ visible: true }).count().catch(() => 0));
  return (await Promise.all(counts)).some(Boolean);
}`,

  saveDownload: `
async function saveDownload(pending: Promise<Download>): Promise<void> {
  const download = await pending;
  expect(await download.failure()).toBeNull();
  await test.info().attach(download.suggestedFilename(), { path: await download.path() });
}`,

  becomesVisible: `
function becomesVisible(locator: Locator): Promise<boolean> {
  return locator.first().waitFor({ timeout: 2000 }).then(() => true, () => false);
}`,

  scrollToItem: `
/** Scrolls a lazy or virtualized list until the item is rendered, and restarts from the top at its end. */
async function scrollToItem(list: Locator, item: Locator): Promise<void> {
  await expect(async () => {
    if (await item.count()) return;
    await list.evaluate((element) => {
      const isAtEnd = element.scrollTop + element.clientHeight >= element.scrollHeight - 1;
      element.scrollTo({ top: isAtEnd ? 0 : element.scrollTop + element.clientHeight * 0.8, behavior: 'instant' });
    });
    await item.first().waitFor({ timeout: 100 });
  }).toPass({ intervals: [0], timeout: 20_000 });
}`,

  getFrameByIndex: `
/** The page's frames are numbered depth first, with the page itself as 0. */
async function getFrameByIndex(page: Page, index: number): Promise<Frame> {
  await expect.poll(() => page.frames().length).toBeGreaterThan(index);
  return page.frames()[index]!;
}`,

  openShadowRoots: `
/** Playwright's locators enter only open shadow roots, so this opens those that scripts and markup declare closed. */
async function openShadowRoots(page: Page): Promise<void> {
  await page.context().addInitScript(() => {
    const { attachShadow } = Element.prototype;
    Element.prototype.attachShadow = function (options) {
      return attachShadow.call(this, { ...options, mode: 'open' });
    };
  });
  await page.context().route('**/*', async (route) => {
    if (!route.request().isNavigationRequest()) return route.fallback();
    const response = await route.fetch({ maxRedirects: 0 });
    const markup = (await response.body()).toString('latin1').replace(/(shadowrootmode=["']?)closed/g, '$1open');
    await route.fulfill({ response, body: Buffer.from(markup, 'latin1') });
  });
}`,

  setByLabel: `
/** Sets a checkbox or radio button that is hidden behind its label. */
async function setByLabel(input: Locator, checked: boolean): Promise<void> {
  if ((await input.isChecked()) !== checked) {
    const id = JSON.stringify(await input.getAttribute('id'));
    await input.locator(\`xpath=ancestor::label | ancestor::*//label[@for=\${id}]\`).filter({ visible: true }).first().click();
  }
  await expect(input).toBeChecked({ checked });
}`,

  isToggledOn: `
/** Whether a checkbox is checked, a button is pressed, or the section that it controls is expanded. */
function isToggledOn(control: Locator): Promise<boolean> {
  return control.evaluate(
    (element) => element.matches(':checked, details[open] > summary') || (element.ariaChecked ?? element.ariaPressed ?? element.ariaExpanded) === 'true',
  );
}`,

  matchesSelector: `
function matchesSelector(control: Locator, selector: string): Promise<boolean> {
  return control.evaluate((element, css) => element.matches(css), selector);
}`,

  setStyledSwitch: `
/** Sets a switch whose state shows only in the CSS selector that it matches. */
async function setStyledSwitch(control: Locator, checked: boolean, on: string, off: string): Promise<void> {
  const [expected, opposite] = checked ? [on, off] : [off, on];
  if (await matchesSelector(control, opposite)) await control.click();
  await expect.poll(() => matchesSelector(control, expected), 'The switch has the expected state').toBe(true);
}`,

  setSwitch: `
/** Sets the pressed or expanded state of a button. */
async function setSwitch(button: Locator, on: boolean): Promise<void> {
  if ((await isToggledOn(button)) !== on) await button.click();
  // The click may rename the button, as from Show to Hide, and then the locator matches nothing.
  await expect.poll(async () => ((await button.count()) ? isToggledOn(button) : on)).toBe(on);
}`,

  splitOptionLabels: String.raw`
/** Splits the text into option labels. A label may contain a comma, so the longest matching label wins. */
async function splitOptionLabels(list: Locator, text: string): Promise<string[]> {
  await list.locator('option').first().waitFor({ state: 'attached' });
  const labels = (await list.locator('option').allInnerTexts()).sort((a, b) => b.length - a.length);
  const labelPatterns = labels.filter((label) => /[,;]/.test(label)).map((label) => toPattern(label) + '(?= *([,;]|$))|');
  return text.match(new RegExp(labelPatterns.join('') + '[^,;\\s][^,;]*', 'g'))?.map((label) => label.trim()) ?? [];
}`,

  findOption: String.raw`
/** Waits for the one option that the text names. Playwright takes a plain string as a label or a value, whichever is first. */
async function findOption(list: Locator, text: string, by: string): Promise<{ index: number; value: string }> {
  const normalize = (part: string) => part.replace(/\s+/g, ' ').trim();
  let matches: { index: number; label: string; value: string }[] = [];
  await expect.poll(async () => {
    const options = await list.evaluate((select: HTMLSelectElement) =>
      Array.from(select.options, ({ index, label, value }) => ({ index, label, value })),
    );
    const filterBy = (field: 'label' | 'value') => {
      const exact = options.filter((option) => normalize(option[field]) === normalize(text));
      return exact.length ? exact : options.filter((option) => normalize(option[field]).toLowerCase() === normalize(text).toLowerCase());
    };
    const [byLabel, byValue] = [filterBy('label'), filterBy('value')];
    const labelsOverlapValues = options.some(({ label, value }) => label && label !== value && options.some((other) => other.value === label));
    if (by === 'labelOrValue') matches = [...byLabel, ...byValue];
    else if (by === 'label') matches = byLabel.length || labelsOverlapValues ? byLabel : byValue;
    else matches = byValue.length || labelsOverlapValues ? byValue : byLabel;
    return new Set(matches.map(({ value }) => value)).size;
  }, 'The number of options that match ' + JSON.stringify(text) + ' by ' + by).toBe(1);
  return matches[0]!;
}`,

  selectOption: `
async function selectOption(list: Locator, text: string, by: string): Promise<void> {
  await list.selectOption(await findOption(list, text, by));
}`,

  selectOptions: `
async function selectOptions(list: Locator, text: string, by: string): Promise<void> {
  const entries = await splitOptionLabels(list, text);
  await list.selectOption(await Promise.all(entries.map((entry) => findOption(list, entry, by))));
}`,

  expectValue: `
async function expectValue(field: Locator, text: string, by: string): Promise<void> {
  const isSelect = await field.evaluate((element) => element.localName === 'select');
  await expect(field).toHaveValue(isSelect ? (await findOption(field, text, by)).value : text);
}`,

  getSearchText: String.raw`
/** What to type to find an option: the recorded text if it still matches, else the label up to a bracket or comma. */
function getSearchText(recorded: string, label: string): string {
  return label.toLowerCase().includes(recorded.toLowerCase()) ? recorded : label.replace(/\s*[(,<].*/, '');
}`,

  hasSelection: `
async function hasSelection(list: Locator, labels: string[]): Promise<boolean> {
  await list.waitFor();
  const selected = await list.locator('option:checked').allTextContents();
  return selected.length === labels.length && labels.every((label) => selected.some((text) => text.trim() === label.trim()));
}`,

  isSelectedOption: String.raw`
/** Whether the option of a custom select is its current value. In a popup, aria-selected may be only the highlight. */
function isSelectedOption(option: Locator): Promise<boolean> {
  return option.evaluate((element: HTMLElement) => {
    if (element.ariaChecked !== null) return element.ariaChecked === 'true';
    const normalize = (text: string) => text.replace(/\s+/g, ' ').replace(/[\s\p{So}]+$/u, '').trim();
    const openers = Array.from(document.querySelectorAll<HTMLElement>('[aria-expanded=true], :focus'));
    const values = openers.map((opener) => {
      const containers = [opener, opener.parentElement, opener.parentElement?.parentElement];
      const texts = containers.map((container) => (!container || container.contains(element) ? '' : container instanceof HTMLInputElement ? container.value : container.innerText));
      return texts.map(normalize).find(Boolean) ?? '';
    });
    const label = normalize(element.innerText);
    if (values.includes(label)) return true;
    const isListFocused = openers.every((opener) => opener.contains(element));
    return element.ariaSelected === 'true' && (isListFocused || values.some((value) => value.includes(label)));
  });
}`,

  setValue: `
/** The imported file does not say whether this field is typed into or picked from. */
async function setValue(field: Locator, value: string, by: string): Promise<void> {
  if (await field.evaluate((element) => element.localName === 'select')) await field.selectOption(await findOption(field, value, by));
  else await field.fill(value);
}`,

  readText: String.raw`
async function readText(locator: Locator): Promise<string> {
  const getText = () =>
    locator.evaluate((element: HTMLElement) => {
      if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? '';
      return element.matches('input, textarea') ? (element as HTMLInputElement).value : element.innerText;
    });
  await expect.poll(getText).toMatch(/\S/);
  return (await getText()).replace(/\s+/g, ' ').trim();
}`,

  toNumber: String.raw`
/** Reads the one number in a text, such as "$1,234.50", "1.234,50 €" or "(12.00)". */
function toNumber(text: string, isMoney = false): number {
  const numbers = text.match(/\d(?:[\d.,']|\s(?=\d{3}\b))*(?<=\d)/g) ?? [];
  expect(numbers, 'The numbers in ' + JSON.stringify(text)).toHaveLength(1);
  const digits = numbers[0]!.replace(/['\s]/g, '');
  const hasDecimalComma = /,(\d{1,2}|\d{4,})$|^0,|\..*,|\..*\./.test(digits) || (isMoney && /^\d+\.\d{3}$/.test(digits));
  const magnitude = Number(hasDecimalComma ? digits.replace(/\./g, '').replace(',', '.') : digits.replace(/,/g, ''));
  return /(^|[^\w])[-−]\p{Sc}?\d|^\(.*\)$|\d-$/u.test(text) ? -magnitude : magnitude;
}`,

  readTable: String.raw`
async function readTable(table: Locator): Promise<Record<string, string>[]> {
  await expect(table.getByRole('row').first()).toBeVisible();
  const [headings = [], ...rows] = await table.getByRole('row').evaluateAll((rowElements) =>
    rowElements.map((row) => Array.from(row.children, (cell) => (cell as HTMLElement).innerText.replace(/\s+/g, ' ').trim())),
  );
  return rows.map((cells) => Object.fromEntries(cells.map((cell, index) => [headings[index] || 'Column ' + (index + 1), cell])));
}`,

  stopAtOutcome: `
/** Runs the steps, and fails with an outcome's code as soon as the page shows its evidence. */
async function stopAtOutcome(outcomes: [string, (hasStepFailed: boolean) => Promise<boolean>][], steps: () => Promise<void>) {
  let isRunning = true;
  let code: string | undefined;
  // A condition that has been true from the start is not a result of the steps.
  const observedFalse = new Set<unknown>();
  async function detectOutcome(hasStepFailed = false): Promise<boolean> {
    for (const [name, condition] of outcomes) {
      if (await condition(hasStepFailed).catch(() => false)) code ??= observedFalse.has(condition) ? name : undefined;
      else observedFalse.add(condition);
    }
    return code !== undefined;
  }
  await detectOutcome();
  const polling = expect.poll(async () => !isRunning || detectOutcome(), { timeout: 0, intervals: [100] }).toBe(true);
  try {
    await Promise.race([steps(), polling]);
    await detectOutcome();
  } catch (error) {
    if (!(await detectOutcome(true))) throw error;
  } finally {
    isRunning = false;
    await polling;
  }
  if (code === undefined) return;
  test.info().annotations.push({ type: 'outcome', description: code });
  throw new Error(\`The run ended with the outcome \${code}.\`);
}`,
};

export type HelperName = keyof typeof HELPER_SOURCES;
