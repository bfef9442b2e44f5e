import type { PrimaryKey } from '../capability/modifiers.ts';

/** Reads `navigator.platform`, as pages do when they bind their shortcuts. */
export const getPrimaryKey = (): PrimaryKey => (/^(Mac|iP)/.test(navigator.platform) ? 'Meta' : 'Control');
