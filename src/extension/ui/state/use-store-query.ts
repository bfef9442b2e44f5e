import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { formatError, isStorageFull } from '../../store/background-error.ts';
import { onStoreChange, type StoreTopic } from '../../store/changes.ts';
import { runWithErrorToast, showToast } from './toast.ts';

/** A run reports every step, faster than anyone can read. Throttling reloads leaves the CPU to the run. */
const THROTTLE_MS = 80;
/** A batch runs for minutes, and each render costs about as much as a step. */
const BATCH_THROTTLE_MS = 500;
/** On a full disk the database cannot be read, and no event signals that space is available again. */
const RETRY_MS = 1000;

/** Returns the result of `load`, reloaded whenever one of `topics` changes. Null until the first load completes. */
export function useStoreQuery<Value>(
  load: () => Promise<Value>,
  topics: StoreTopic[],
  dependencies: unknown[] = [],
): Value | null {
  const [value, setValue] = useState<Value | null>(null);
  useLayoutEffect(() => {
    let [isMounted, isLoading, isStale, wasStorageFull] = [true, false, false, false];
    let throttleMs = THROTTLE_MS;
    async function reload(): Promise<void> {
      isStale = true;
      if (isLoading) return;
      isLoading = true;
      while (isStale && isMounted) {
        isStale = false;
        try {
          const loaded = await load();
          if (isMounted) setValue(() => loaded);
          wasStorageFull = false;
        } catch (error) {
          if (!wasStorageFull) showToast(formatError(error), { failed: true });
          wasStorageFull = isStorageFull(error);
          isStale ||= wasStorageFull;
        }
        await new Promise((resolve) => setTimeout(resolve, wasStorageFull ? RETRY_MS : throttleMs));
      }
      isLoading = false;
    }
    const unsubscribe = onStoreChange(({ topic }) => {
      if (!topics.includes(topic)) return;
      throttleMs = topic === 'batches' ? BATCH_THROTTLE_MS : THROTTLE_MS;
      void reload();
    });
    void reload();
    return () => {
      isMounted = false;
      unsubscribe();
    };
  }, dependencies);
  return value;
}

/** Loads a module without blocking the popup's first render. Null until it has loaded. */
export function useLazyModule<Module>(load: () => Promise<Module>): Module | null {
  const [module, setModule] = useState<Module | null>(null);
  useEffect(() => void runWithErrorToast(async () => setModule(await load())), []);
  return module;
}
