let caches: Map<unknown, Map<unknown, unknown>> | undefined;

/** Runs `callback` with DOM reads cached. It must be synchronous, so that the page cannot change in the meantime. */
export function withDomCache<T>(callback: () => T): T {
  if (caches) return callback();
  caches = new Map();
  try {
    return callback();
  } finally {
    caches = undefined;
  }
}

/** Memoizes `read` until the current `withDomCache` call returns. */
export function memoizeDomRead<Key, T>(read: (key: Key) => T): (key: Key) => T {
  return (key) => {
    if (!caches) return read(key);
    let cache = caches.get(read);
    if (!cache) {
      cache = new Map();
      caches.set(read, cache);
    }
    if (!cache.has(key)) cache.set(key, read(key));
    return cache.get(key) as T;
  };
}
