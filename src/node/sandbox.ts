/** Chromium's log when its sandbox cannot start, and Playwright's replacement for that log. */
const SANDBOX_ERROR =
  /No usable sandbox|sandboxing failed|SUID sandbox helper|Failed to move to new (PID )?namespace|crbug\.com\/638180/i;

/** False only as root, where Chromium refuses to start with its sandbox, or with `ROTE_NO_SANDBOX=1`. */
export function isSandboxEnabled(): boolean {
  return process.getuid?.() !== 0 && process.env.ROTE_NO_SANDBOX !== '1';
}

/** Returns the cause and the fixes if `browserLog` reports a sandbox failure. */
export function explainSandboxError(browserLog: string): string | undefined {
  if (!SANDBOX_ERROR.test(browserLog)) return undefined;
  return [
    "The browser's sandbox cannot start on this system. Do one of these:",
    '- Set ROTE_BROWSER to a browser from a system package that includes a sandbox helper (Debian: chromium-sandbox).',
    '- Allow unprivileged user namespaces: in the AppArmor profile on Ubuntu, or in the seccomp profile of a container.',
    '- If you trust every site that the browser opens, set ROTE_NO_SANDBOX=1.',
  ].join('\n');
}
