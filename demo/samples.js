import { readFileSync } from 'node:fs';
import { DEMO_PORT } from './server.js';

export const SAMPLES = ['read-balance', 'transfer', 'sign-in'];

export const getSampleUrl = (name) => new URL(`capabilities/${name}.json`, import.meta.url);

/** Loads the sample capability `name`, with its recorded origin replaced by `origin`. */
export function loadSample(name, origin) {
  return JSON.parse(readFileSync(getSampleUrl(name), 'utf8').replaceAll(`http://127.0.0.1:${DEMO_PORT}`, origin));
}
