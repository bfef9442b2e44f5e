/** Reading the page for checks and outputs. */

import { findCredentials } from '../../lexicon/credentials.ts';
import type { ElementContent } from '../../replay/tab.ts';
import { collapseWhitespace } from '../../util/text-matching.ts';
import { containsPhrase } from '../../util/value-matching.ts';
import {
  findEditableField,
  getCheckedState,
  getFieldSecrecy,
  getFieldValue,
  getSelectedLabels,
} from '../locate/fields.ts';
import { getAllElements, getShadowRoot, OVERLAY_TAG } from '../locate/shadow.ts';
import { isVisible } from '../locate/visible.ts';

const TABLE_SELECTOR = 'table,[role=table],[role=grid],[role=treegrid]';
const CELL_SELECTOR = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';

function getRenderedText(element: Element): string {
  const ownText = element instanceof HTMLElement ? element.innerText : element.textContent;
  const shadowTexts = [...(getShadowRoot(element)?.children ?? [])]
    .filter((child) => child.checkVisibility())
    .map(getRenderedText);
  return collapseWhitespace([...shadowTexts, ownText].join(' '));
}

function readTableRows(element: Element): Record<string, string>[] | undefined {
  const table = element.matches(TABLE_SELECTOR)
    ? element
    : (element.closest(TABLE_SELECTOR) ?? element.querySelector(TABLE_SELECTOR));
  if (!table) return;
  const grid = [...table.querySelectorAll('tr,[role=row]')]
    .filter((row) => row.closest(TABLE_SELECTOR) === table && row.checkVisibility())
    .map((row) => [...row.querySelectorAll(CELL_SELECTOR)].filter((cell) => cell.closest('tr,[role=row]') === row));
  const isHeader = (cells: Element[]): boolean =>
    cells.length > 0 && cells.every((cell) => cell.matches('th,[role=columnheader],thead *'));
  const expandCells = (cells: Element[]): string[] =>
    cells.flatMap((cell) => [
      getRenderedText(cell),
      ...Array<string>(cell instanceof HTMLTableCellElement ? cell.colSpan - 1 : 0).fill(''),
    ]);
  const headings = expandCells(grid.findLast(isHeader) ?? []);
  const getColumnName = (column: number): string => {
    const heading = headings[column];
    return heading && headings.indexOf(heading) === column ? heading : `${heading || 'Column'} ${column + 1}`;
  };
  return grid
    .filter((cells) => cells.length && !isHeader(cells))
    .map((cells) => Object.fromEntries(expandCells(cells).map((text, column) => [getColumnName(column), text])));
}

export function readElementContent(element: Element, includeRows: boolean): ElementContent {
  const field = findEditableField(element);
  const value =
    element instanceof HTMLSelectElement
      ? getSelectedLabels(element)
      : field && !getFieldSecrecy(field)
        ? getFieldValue(field)
        : undefined;
  return {
    visible: isVisible(element),
    text: value ?? (field ? '' : getRenderedText(element)),
    value,
    options:
      element instanceof HTMLSelectElement
        ? Array.from(element.options, ({ label, value, selected }) => ({ label, value, selected }))
        : undefined,
    filled: Boolean(field && getFieldValue(field)),
    language: element.closest('[lang]')?.getAttribute('lang') ?? undefined,
    loadedAt: performance.timeOrigin,
    checked: getCheckedState(element),
    rows: includeRows ? readTableRows(element) : undefined,
  };
}

export function documentContainsText(text: string): boolean {
  if (!document.body) return false;
  if (containsPhrase(document.body.innerText, text)) return true;
  return [...getAllElements()].some(
    (element) =>
      element.localName !== OVERLAY_TAG &&
      getShadowRoot(element) &&
      element.checkVisibility() &&
      containsPhrase(getRenderedText(element), text),
  );
}

export function detectAuthChallengeInDocument(): 'captcha' | 'code' | 'login' | undefined {
  const captchaSelector =
    'iframe[src*=captcha i]:not([src*=invisible]),iframe[src*=challenge i],iframe[title*=captcha i],[class*=captcha i],[id*=captcha i]';
  if (
    [...document.querySelectorAll(captchaSelector)].some(
      (element) => isVisible(element) && !element.closest('[class*=badge]'),
    )
  )
    return 'captcha';
  const fields = [...getAllElements()].filter((element) => element instanceof HTMLInputElement && isVisible(element));
  if (
    fields.some(
      (field) =>
        getFieldSecrecy(field) === 'code' && !field.matches('[readonly]') && (field as HTMLInputElement).value === '',
    )
  )
    return 'code';
  if (fields.filter((field) => field.matches('[type=password]')).length === 1) return 'login';
}

const MAX_CAPTION_LENGTH = 80;

let maskAnimations: Animation[] = [];

/** True if `text`, which `element` shows, holds a key or a password that the page may have generated. */
function hasCredential(text: string, element: Element): boolean {
  if (!/\S{6}/.test(text) || !element.checkVisibility()) return false;
  const labels = element instanceof HTMLInputElement ? (element.labels ?? []) : [];
  const captions = [...labels, element.previousSibling, element.previousElementSibling].map((node) =>
    collapseWhitespace(node?.textContent?.slice(-MAX_CAPTION_LENGTH) ?? ''),
  );
  return findCredentials(text.trim(), captions).length > 0;
}

/** Masks `secrets`, or unmasks if null. Uses animations, which do not affect the page's own scripts or styles. */
export function setSecretMasks(secrets: string[] | null): void {
  for (const animation of maskAnimations) animation.cancel();
  const containsSecret = (text: string, element: Element): boolean =>
    Boolean(secrets?.some((secret) => text.includes(secret))) || hasCredential(text, element);
  const isSecret = (element: Element): boolean =>
    Boolean(getFieldSecrecy(element)) ||
    ('value' in element && containsSecret(String(element.value), element)) ||
    [...element.childNodes].some((child) => child instanceof Text && containsSecret(child.data, element));
  const maskKeyframe = { filter: 'contrast(0)', backgroundColor: 'gray' };
  maskAnimations = secrets
    ? [...getAllElements()].filter(isSecret).map((element) => element.animate([maskKeyframe, maskKeyframe], 10_000))
    : [];
}
