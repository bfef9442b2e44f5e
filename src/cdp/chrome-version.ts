/**
 * The minimum major version of Chrome, for the manifest, the build targets and `launch`. `RegExp.escape` needs 136, and
 * the protocol's `Page.frameStartedNavigating` and `enableFileChooserOpenedEvent` need 135.
 */
export const MIN_CHROME_VERSION = 136;
