/** Locators from paths and selectors, for elements that no role, label or test id identifies. */
import type { Locator } from '../../capability/schema.ts';
import { toCssString, toStringLiteral } from './code.ts';
import { UnsupportedExportError } from './script.ts';

/** Converts `xpath` to CSS, which unlike XPath pierces shadow roots and matches SVG. */
export function convertXpathToCss(xpath: string): string {
  const steps = [...xpath.matchAll(/\/([^/[]+)(?:\[(\d+)\])?/g)];
  return steps
    .map(([, tag = '', index = '1']) => {
      const name = tag.replace(/[^\w-]/g, '\\$&');
      return /^(html|body)$/.test(tag) ? name : `${name}:nth-of-type(${index})`;
    })
    .join(' > ');
}

export function buildXPathLocator(xpath: string): string {
  if (!xpath) throw new UnsupportedExportError('nothing identifies its element');
  return `.locator(${toStringLiteral(/.\/\/|\/(svg|math)\[|:/.test(xpath) ? convertXpathToCss(xpath) : `xpath=${xpath}`)})`;
}

export const buildAttributeLocator = (tag: string, name: string, value: string): string =>
  `.locator(${toStringLiteral(name === 'id' && /^[a-z][\w-]*$/i.test(value) ? `#${value}` : `${tag}[${name}=${toCssString(value)}]`)})`;

/** The roles that Playwright's types accept and that a user acts on. */
export const PLAYWRIGHT_ROLES = new Set(
  `alert alertdialog article button cell checkbox columnheader combobox dialog form grid gridcell group heading img link
  list listbox listitem main menu menuitem menuitemcheckbox menuitemradio navigation option radio radiogroup region row
  rowheader searchbox slider spinbutton status switch tab table tabpanel textbox tree treegrid treeitem`.split(/\s+/),
);

const ARIA_SELECTOR = /^aria\/(.*?)(?:\[role="(\w+)"\])?$/s;

/** Converts one part of a Chrome Recorder selector. A lower `rank` is more readable and more stable. */
function convertRecorderSelector(part: string): { code: string; rank: number } {
  const [, name, role = ''] = ARIA_SELECTOR.exec(part) ?? [];
  if (name !== undefined) {
    const options = name ? `, { name: ${toStringLiteral(name)}, exact: true }` : '';
    if (PLAYWRIGHT_ROLES.has(role)) return { code: `.getByRole('${role}'${options})`, rank: name ? 0 : 6 };
    return { code: `.getByLabel(${toStringLiteral(name)}, { exact: true })`, rank: 5 };
  }
  if (part.startsWith('text/')) return { code: `.getByText(${toStringLiteral(part.slice(5))})`, rank: 4 };
  if (part.startsWith('xpath/')) return { code: `.locator(${toStringLiteral(`xpath=${part.slice(6)}`)})`, rank: 3 };
  const css = part.replace(/^pierce\//, '');
  const testId = /^\[data-testid=["']?([\w -]+)["']?\]$/.exec(css)?.[1];
  if (testId) return { code: `.getByTestId(${toStringLiteral(testId)})`, rank: 1 };
  return { code: `.locator(${toStringLiteral(/^[\w-]+[=:]/.test(css) ? `css=${css}` : css)})`, rank: 2 };
}

/** The locator for an imported step that has not run yet. */
export function buildImportedLocator({ xpath, selectors = [] }: Locator): string {
  const [best] = selectors
    .filter((chain) => chain.length)
    .map((chain) => chain.map(convertRecorderSelector))
    .map((parts) => ({ parts, rank: Math.max(...parts.map(({ rank }) => rank)) }))
    .sort((a, b) => a.rank - b.rank);
  return best && (best.rank < 3 || !xpath) ? best.parts.map(({ code }) => code).join('') : buildXPathLocator(xpath);
}
