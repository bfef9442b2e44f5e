const EXTENSION_STORE_URL =
  /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore|microsoftedge\.microsoft\.com\/addons)/;

/** Returns the reason why Rote cannot record or pick elements at `url`, or undefined if it can. */
export function getUrlRestriction(url: string | undefined): string | undefined {
  if (url && EXTENSION_STORE_URL.test(url)) return 'The browser does not let extensions work on its extension store.';
  if (url && /^https?:/.test(url)) return undefined;
  if (url?.startsWith('file:')) return 'Rote works on websites, not on local files. Serve the file over HTTP.';
  return 'The browser does not let extensions work on its own pages. Open a website first.';
}
