/**
 * A Playwright `Page` of any version. Playwright's own type gains members in each release, so a `Page` from the caller's
 * version is not assignable to that of Rote's dependency.
 */
export interface PlaywrightPage {
  url(): string;
  title(): Promise<string>;
  goto(url: string): Promise<unknown>;
  isClosed(): boolean;
  context(): { pages(): PlaywrightPage[]; newCDPSession(page: never): Promise<unknown> };
}
