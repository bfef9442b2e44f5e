import type { JSX } from 'preact';
import { Notice } from './notice.tsx';

const MAX_VISIBLE_NOTES = 20;

/** Renders the first `limit` of `lines`, and the number omitted. */
export function TruncatedList({ limit, lines }: { limit: number; lines: (JSX.Element | string)[] }): JSX.Element {
  return (
    <>
      {lines.slice(0, limit).map((line) => (
        <p>{line}</p>
      ))}
      {lines.length > limit && <p>And {lines.length - limit} more.</p>}
    </>
  );
}

export function Notes({ title, notes = [] }: { title?: string; notes?: string[] }): JSX.Element | null {
  if (!notes.length) return null;
  return (
    <Notice tone="warn" title={title}>
      <TruncatedList limit={MAX_VISIBLE_NOTES} lines={notes} />
    </Notice>
  );
}
