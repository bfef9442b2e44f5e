import type { Page } from 'playwright-core';
import { getErrorMessage, UsageError } from '../../capability/errors.ts';
import type { Capability } from '../../capability/schema.ts';
import { isHttpUrl } from '../../capability/validate.ts';

/** Returns `argument` as an HTTP(S) URL. The scheme may be omitted, as in a browser's address bar. */
export function parseUrlArgument(argument: string): string {
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i.test(argument);
  const isLocal = /^(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/.test(argument);
  const url = hasScheme ? argument : `${isLocal ? 'http' : 'https'}://${argument}`;
  if (!isHttpUrl(url)) throw new UsageError('The address must start with http:// or https://.', 'INVALID_ARGUMENT');
  return url;
}

export async function openUrl(page: Page, url: string): Promise<void> {
  await page.goto(url).catch((error) => {
    throw new Error(
      `Cannot open ${new URL(url).origin}: ${/net::\w+|Timeout \w+/.exec(getErrorMessage(error)) ?? 'it did not load'}.`,
    );
  });
}

/** Opens `baseUrl` for a capability that has no `startUrl`. */
export async function openBaseUrl(page: Page, { startUrl }: Capability, baseUrl: string | undefined): Promise<void> {
  if (startUrl === undefined && baseUrl) await openUrl(page, baseUrl);
}
