/** The page as the model sees it: one line for each control and each piece of text. */
import { maskUrl } from '../capability/url-secrets.ts';
import type { OutlineItem } from '../replay/outline.ts';

type Redact = (text: string) => string;

const MAX_OUTLINE_LENGTH = 16_000;

function formatItem(item: OutlineItem, ref: number, origin: string, redact: Redact): string {
  const quote = (text: string): string => JSON.stringify(redact(text));
  const { role, text, value, secret, states = [], options, href } = item;
  const parts = [
    `${' '.repeat(item.depth)}[${ref}] ${role}`,
    text && quote(text),
    value && `value=${quote(value)}`,
    secret && 'secret',
    ...states,
    options && `options=[${options.map(quote)}]`,
    role === 'link' && href && `to=${quote(redact(maskUrl(href)).replace(`${origin}/`, '/').slice(0, 100))}`,
  ];
  return parts.filter(Boolean).join(' ');
}

/** Formats the items from ref `view.from`, or around matches of `view.find`, up to the limit. A ref is index + 1. */
export function formatOutline(
  items: OutlineItem[],
  url: string,
  redact: Redact,
  view: { from?: number; find?: string } = {},
): string {
  const { origin } = new URL(url);
  const lines = items.map((item, index) => formatItem(item, index + 1, origin, redact));
  const searchText = view.find?.toLowerCase();
  const matches = lines.map((line) => !searchText || line.toLowerCase().includes(searchText));
  const outputLines = [`Address: ${redact(maskUrl(url)).slice(0, 500)}`];
  let remainingLength = MAX_OUTLINE_LENGTH;
  for (const [index, line] of lines.entries()) {
    if (index + 1 < (view.from ?? 0) || !matches.slice(Math.max(0, index - 6), index + 3).includes(true)) continue;
    remainingLength -= line.length;
    if (remainingLength < 0) {
      outputLines.push(`(${lines.length - index} more lines. Call look with from=${index + 1}, or with find.)`);
      break;
    }
    outputLines.push(line);
  }
  return outputLines.join('\n');
}
