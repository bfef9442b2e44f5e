export const EXIT_CODES = { success: 0, failed: 1, usageError: 2, outcome: 3 } as const;

/** Text from a file or a page must not move the cursor or recolour the terminal. */
const stripControlCharacters = (text: string): string => text.replace(/(?![\n\t])\p{Cc}/gu, ' ');

const isTerminal = Boolean(process.stderr.isTTY) && process.env.TERM !== 'dumb';
let isProgressVisible = false;

function clearProgress(): void {
  if (isProgressVisible) process.stderr.write('\r\x1b[K');
  isProgressVisible = false;
}

/** Overwrites the progress line on stderr. Does nothing unless stderr is a TTY. */
export function showProgress(text: string): void {
  if (!isTerminal) return;
  const width = (process.stderr.columns || 80) - 1;
  process.stderr.write(`\r\x1b[K${stripControlCharacters(text).replace(/\s+/g, ' ').slice(0, width)}`);
  isProgressVisible = true;
}

/** Prints a result line to stdout. */
export function printLine(text: string): void {
  clearProgress();
  process.stdout.write(`${stripControlCharacters(text)}\n`);
}

/** Prints a diagnostic line to stderr. */
export function printWarning(text: string): void {
  clearProgress();
  process.stderr.write(`${stripControlCharacters(text)}\n`);
}

export function printJson(data: unknown): void {
  clearProgress();
  process.stdout.write(`${JSON.stringify(data, null, 2)}\n`);
}

export const formatPlural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Aborts on the first Ctrl-C or termination, so that work can be saved. A second one ends the process. */
export function createInterruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    let firstSignalTime = 0;
    process.on(name, () => {
      // A launcher such as npx passes on the signal that the terminal has already sent to the whole group.
      firstSignalTime ||= Date.now();
      if (Date.now() - firstSignalTime > 500) process.exit(130);
      controller.abort();
    });
  }
  return controller.signal;
}

/** Returns the exit code for the worst of `statuses`. */
export function getExitCode(statuses: string[]): number {
  if (statuses.some((status) => status !== 'success' && status !== 'outcome')) return EXIT_CODES.failed;
  return statuses.includes('outcome') ? EXIT_CODES.outcome : EXIT_CODES.success;
}
