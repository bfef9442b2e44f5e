import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from './button.tsx';

/** Returns the first `pageSize` items and a "Show more" button. Rendering thousands of rows would block the page. */
export function usePaged<Item>(items: readonly Item[], pageSize: number): [shown: Item[], more: JSX.Element | false] {
  const [limit, setLimit] = useState(pageSize);
  const moreButton = items.length > limit && (
    <Button onPress={() => setLimit(limit * 3)}>Show more ({items.length - limit} left)</Button>
  );
  return [items.slice(0, limit), moreButton];
}
