/** A calendar's initial month depends on the current date, and its day cells look the same in every month. */
import { memoizeDomRead } from './dom-cache.ts';
import { getParentOrHost } from './shadow.ts';
import { getCellText } from './text.ts';

const DAY_NUMBERS_PATTERN = /\b13\b.*\b14\b.*\b21\b.*\b28\b/;
/** "March 2031", "marzo de 2031" or "2031年3月". */
const MONTH_TITLE_PATTERN = /\p{L}{3,}\.?,?(?: de)?[ |]+\d{4}\b(?! ?[年년])|\d{4} ?[年년][ |]*\d{1,2} ?[月월]/gu;
const MAX_ANCESTOR_DEPTH = 7;

const readMonthTitle = memoizeDomRead((container: Element): string => {
  const text = getCellText(container);
  const daysIndex = text.search(DAY_NUMBERS_PATTERN);
  if (daysIndex < 0) return '';
  const title = text.slice(0, daysIndex).match(MONTH_TITLE_PATTERN)?.at(-1)?.replace(' | ', ' ');
  const selects = container.querySelectorAll('select');
  // Month and year selects may replace the title.
  return (
    title ?? (selects.length <= 2 ? Array.from(selects, (select) => select.selectedOptions[0]?.text).join(' ') : '')
  );
});

/** The month that a calendar shows, if `element`, whose text is `text`, is one of its days. */
export function getCalendarMonth(element: Element, text = ''): string {
  if (!/^[0-3]?\d$/.test(text)) return '';
  let container = getParentOrHost(element);
  for (
    let depth = 0;
    container && depth < MAX_ANCESTOR_DEPTH && !container.matches('body,main,form');
    depth++, container = getParentOrHost(container)
  )
    if (readMonthTitle(container)) return readMonthTitle(container);
  return '';
}
