import { createHash } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { UsageError } from '../capability/errors.ts';
import type { Capability, Usage } from '../capability/schema.ts';
import { serialize } from '../capability/serialize.ts';
import { isHttpUrl, validateCapability } from '../capability/validate.ts';
import { isSecretName } from '../lexicon/secrets.ts';
import { createEmptyUsage, isModelConfigured } from '../model/client.ts';
import type { RunResult } from '../replay/run-types.ts';
import { saveHealsToFile } from './capability-file.ts';
import { type DiscoverOptions, discover } from './discover.ts';
import { resolveModelSettings } from './model-settings.ts';
import type { PlaywrightPage } from './playwright-page.ts';
import { type ReplayOptions, replay } from './replay.ts';
import { writeFileAtomic } from './write-atomic.ts';

export interface PerformOptions extends DiscoverOptions, Pick<ReplayOptions, 'fallbackToLLM'> {
  /** Default `.rote/cache`. */
  cacheDir?: string;
}

export interface PerformResult
  extends Pick<RunResult, 'status' | 'message' | 'outcome' | 'outputs' | 'need' | 'commit'> {
  source: 'cache' | 'discovery';
  /** The cache entry's path. */
  file: string;
  capability?: Capability;
  /** On a failure: something may have been saved, sent or paid, so calling again could do it twice. */
  submitted?: boolean;
  /** Of replay and discovery together. */
  modelCalls: number;
  usage: Usage;
  durationMs: number;
}

/** An entry is stale after this many failed replays in a row, or after one that could not find a target. */
const MAX_CONSECUTIVE_FAILURES = 3;

const readFileOrEmpty = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');

/** Returns the cache file's path for this origin, goal and set of input names. */
function getCachePath(cacheDir: string, url: string, goal: string, inputNames: string[]): string {
  const { origin, hostname } = new URL(url);
  const key = JSON.stringify([origin, goal.trim().replace(/\s+/g, ' '), [...new Set(inputNames)].sort()]);
  const hash = createHash('sha256').update(key).digest('hex').slice(0, 20);
  return path.join(cacheDir, `${hostname.replace(/[^\w.-]/g, '_').slice(0, 60)}-${hash}.json`);
}

function parseCacheEntry(text: string, providedInputs: object): Capability | undefined {
  try {
    const capability = validateCapability(JSON.parse(text));
    // An entry that ignores one of the inputs would do the same thing whatever its value.
    return Object.keys(providedInputs).every((name) => capability.inputs.some((input) => input.name === name))
      ? capability
      : undefined;
  } catch {
    return undefined;
  }
}

/** True if `url` is the start page for another record, as `/members/2` is to `/members/1`. Replay starts there. */
function isSiblingPage(url: string, { startUrl }: Capability): boolean {
  if (typeof startUrl !== 'string' || startUrl === url) return false;
  const [currentSegments, startSegments] = [url, startUrl].map((pageUrl) =>
    pageUrl.replace(/\?.*/, '').split('/').slice(3),
  ) as [string[], string[]];
  const differingIndexes = currentSegments.flatMap((segment, index) => (segment === startSegments[index] ? [] : index));
  const isRecordSegment = (index: number): boolean => index > 0 || /\d/.test(currentSegments[index] ?? '');
  return currentSegments.length === startSegments.length && differingIndexes.every(isRecordSegment);
}

/** Replays the cached capability for this goal and site. If there is none that works, discovers and caches one. */
export async function perform(
  page: PlaywrightPage,
  goal: string,
  options: PerformOptions = {},
): Promise<PerformResult> {
  const startTime = performance.now();
  const url = page.url();
  if (!isHttpUrl(url))
    throw new UsageError('Open the site in the page first: the cache is kept by site.', 'PAGE_UNAVAILABLE');
  const { inputs: plainInputs, files, secrets, cacheDir = '.rote/cache', onProgress: _, ...replayOptions } = options;
  const providedInputs = { ...plainInputs, ...files, ...secrets };
  const file = getCachePath(cacheDir, url, goal, Object.keys(providedInputs));
  const failuresFile = `${file}.failures`;
  const [text, failureCount] = await Promise.all([readFileOrEmpty(file), readFileOrEmpty(failuresFile).then(Number)]);
  const cached = parseCacheEntry(
    text,
    Object.fromEntries(Object.entries({ ...plainInputs, ...files }).filter(([name]) => !isSecretName(name))),
  );
  const canDiscover = isModelConfigured(resolveModelSettings(options));
  let replayUsage = createEmptyUsage();

  if (cached && !(failureCount >= MAX_CONSECUTIVE_FAILURES && canDiscover)) {
    // A secret that discovery did not need is no input of the capability.
    const inputs = Object.fromEntries(
      Object.entries(providedInputs).filter(([name]) => cached.inputs.some((input) => input.name === name)),
    );
    const start = isSiblingPage(url, cached) ? 'here' : undefined;
    const run = await replay(page, cached, { ...replayOptions, inputs, start });
    const { status, message, outcome, outputs, need, commit, capability, modelCalls, usage, durationMs } = run;
    const result = {
      status,
      message,
      outcome,
      outputs,
      need,
      commit,
      capability,
      modelCalls,
      usage,
      durationMs,
      submitted: run.checkpoint?.submitted,
      source: 'cache',
      file,
    } as const;
    if (status !== 'failed') {
      // The task is done, so a heal that cannot be saved must not fail the call. The next run heals again.
      if (run.heals.length) await saveHealsToFile({ file, id: cached.id }, run.heals).catch(() => {});
      if (failureCount) await rm(failuresFile, { force: true });
      return result;
    }
    // A login, an approval or an abort does not indicate a stale entry.
    if (need !== 'target' && need !== 'failure' && need !== 'unsure') return result;
    const isStale = need === 'target' || failureCount + 1 >= MAX_CONSECUTIVE_FAILURES;
    await writeFileAtomic(
      failuresFile,
      String(isStale && run.checkpoint?.submitted ? MAX_CONSECUTIVE_FAILURES : failureCount + 1),
    );
    if (!isStale || !canDiscover) return result;
    if (run.checkpoint?.submitted)
      return {
        ...result,
        message: `${message} Part of the task may have been done: check the result in the app. The cache entry is now stale.`,
      };
    replayUsage = usage;
    // Going to about:blank first forces a full load even if the URL differs only in its hash.
    await page.goto('about:blank');
    await page.goto(url);
  }

  const discovery = await discover(page, goal, options);
  if (discovery.capability) {
    await writeFileAtomic(file, serialize(discovery.capability));
    await rm(failuresFile, { force: true });
  }
  const usage = {
    calls: replayUsage.calls + discovery.usage.calls,
    inputTokens: replayUsage.inputTokens + discovery.usage.inputTokens,
    outputTokens: replayUsage.outputTokens + discovery.usage.outputTokens,
  };
  return {
    ...discovery,
    source: 'discovery',
    file,
    usage,
    modelCalls: usage.calls,
    durationMs: performance.now() - startTime,
  };
}
