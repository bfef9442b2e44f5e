import type { Page } from 'playwright-core';
import type { Capability } from '../../src/capability/schema.ts';
import type { Pages, SiteState } from '../support/site.ts';

/** One task, which every host records and replays, and which is exported to Playwright. */
export interface Flow {
  name: string;
  pages(view: SiteState): Pages;
  /** Performs the task with trusted input events only, and handles its own dialogs. */
  performActions(page: Page): Promise<void>;
  /** New values for the replay, by recorded value. */
  inputs?: Record<string, string>;
  /** Values of the secret inputs, and paths for the file inputs, in the order of first use. */
  secrets?: string[];
  files?: string[];
  /** The site's event log after a replay. */
  log: string[];
  /** The event log after the recording, if `inputs` makes it differ from `log`. */
  recordedLog?: string[];
  /** The expected number of recorded steps. */
  steps: number;
  /** The names of the files that a replay downloads. */
  downloads?: string[];
}

/** Returns the flow's values by input name. The value of a file input is a path. */
export function getFlowInputs(
  { inputs = {}, secrets = [], files = [] }: Flow,
  capability: Capability,
): Record<string, string> {
  const [remainingSecrets, remainingFiles] = [[...secrets], [...files]];
  const entries = capability.inputs.map((input) => [
    input.name,
    input.secret
      ? remainingSecrets.shift()
      : input.type === 'file'
        ? remainingFiles.shift()
        : inputs[input.default ?? ''],
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** A form attribute that logs the form's values and cancels the submission. */
export const LOG_ON_SUBMIT = `onsubmit="log([...new FormData(this).values()].join('|')); return false"`;
