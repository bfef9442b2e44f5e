// biome-ignore lint/suspicious/noExplicitAny: a wrapper passes on whatever the page gives it.
type Interceptor = (call: (...args: unknown[]) => any, args: any[], self: any) => unknown;

/** Returns a function that intercepts calls to one of the page's methods until `signal` aborts. */
export function createMethodWrapper(
  signal: AbortSignal,
): (target: object, name: string, interceptor: Interceptor) => void {
  const restorers: (() => unknown)[] = [];
  // In reverse order, because a method may be wrapped twice.
  signal.addEventListener('abort', () => {
    for (const restore of restorers.toReversed()) restore();
  });
  return (target, name, interceptor) => {
    const original = Reflect.get(target, name);
    // The page may keep a reference to the wrapper, or wrap it again.
    const wrapper = new Proxy(original, {
      apply(_, self, args) {
        const call = (...callArgs: unknown[]): unknown => Reflect.apply(original, self, callArgs);
        return signal.aborted ? call(...args) : interceptor(call, args, self);
      },
    });
    Reflect.set(target, name, wrapper);
    restorers.push(() => Reflect.get(target, name) === wrapper && Reflect.set(target, name, original));
  };
}

export type MethodWrapper = ReturnType<typeof createMethodWrapper>;
