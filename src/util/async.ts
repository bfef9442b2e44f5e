export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Settles like `promise`. After `timeoutMs` it settles like `onTimeout()`, and when `signal` aborts it rejects. */
export function withTimeout<T, Fallback>(
  promise: Promise<T>,
  timeoutMs: number,
  onTimeout: () => Fallback,
  signal?: AbortSignal,
): Promise<T | Fallback> {
  const { promise: result, resolve, reject } = Promise.withResolvers<T | Fallback>();
  const onAbort = (): void => {
    cleanUp();
    reject(signal?.reason);
  };
  const timer = setTimeout(() => {
    cleanUp();
    resolve(Promise.resolve().then(onTimeout));
  }, timeoutMs);
  const cleanUp = (): void => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
  };
  signal?.addEventListener('abort', onAbort);
  if (signal?.aborted) onAbort();
  promise.then(resolve, reject).finally(cleanUp);
  return result;
}
