let queueTail: Promise<unknown> = Promise.resolve();

/** Runs tasks serially, so that two concurrent commands cannot both acquire the same tab. */
export function runExclusive<Value>(task: () => Promise<Value>): Promise<Value> {
  const result = queueTail.then(task);
  queueTail = result.catch(() => {});
  return result;
}
