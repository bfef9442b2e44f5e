import type { OutputValue } from '../capability/checkpoint.ts';
import type { Output } from '../capability/schema.ts';
import { parseNumber } from '../capability/values.ts';
import type { ElementContent } from './tab.ts';

const AMOUNT = /\(?[-−]?\s?\p{Sc}?\s?[-−]?\d(?:[\d.,'’]|[\s\u202f](?=\d{3}(?!\d)))*(?:\s?\p{Sc})?\)?-?/gu;

/**
 * The one number in `text`, or an error message. `language` decides whether "1.250" has a decimal separator; money
 * never has three decimals.
 */
function parseAmount(text: string, type: Output['type'], language: string | undefined): number | string {
  const tokens = (text.match(AMOUNT) ?? []).map((token) =>
    (/^\(.*\)$/.test(token) ? token : token.replace(/[()]/g, '')).trim().replace(/[.,]$/, ''),
  );
  const pricedTokens = tokens.filter((token) => /\p{Sc}/u.test(token));
  const [token, ...others] = type === 'money' && pricedTokens.length ? pricedTokens : tokens;
  if (!token) return `"${text.slice(0, 80)}" holds no number`;
  if (others.length) return `"${text.slice(0, 80)}" holds several numbers`;
  const separator = /^\D*[1-9]\d{0,2}([.,])\d{3}\D*$/.exec(token)?.[1];
  const decimalSeparator = (1.5)
    .toLocaleString(/^[a-z]{2,3}(-[a-z]{2})?$/i.test(language ?? '') ? language : 'en')
    .includes(',')
    ? ','
    : '.';
  const parsed = parseNumber(
    separator ? token.replace(separator, type === 'money' || separator !== decimalSeparator ? '' : '.') : token,
  );
  return 'value' in parsed ? Number(parsed.value) : parsed.error;
}

export function parseOutput(content: ElementContent, { type }: Output): { value: OutputValue } | { error: string } {
  if (!content.visible) return { error: 'it is hidden' };
  if (type === 'table') return content.rows ? { value: content.rows } : { error: 'it is not a table' };
  if (type === 'text') return { value: content.text };
  const amount = parseAmount(content.text, type, content.language);
  return typeof amount === 'number' ? { value: amount } : { error: amount };
}
