import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const RESULTS_FILE = 'test-results/bench.json';
export const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);

export interface Statistics {
  median: number;
  min: number;
  max: number;
}
/** Keyed by benchmark name, then by variant. */
export type BenchmarkResults = Record<string, Record<string, Statistics>>;

export const getQuantile = (samples: number[], fraction: number) =>
  samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * fraction)]!;

export const readResults = (): BenchmarkResults =>
  existsSync(RESULTS_FILE) ? JSON.parse(readFileSync(RESULTS_FILE, 'utf8')) : {};

export function saveSamples(benchmark: string, samples: Record<string, number[]>) {
  const entries = Object.entries(samples).map(([variant, values]) => [
    variant,
    { median: getQuantile(values, 0.5), min: Math.min(...values), max: Math.max(...values) },
  ]);
  mkdirSync('test-results', { recursive: true });
  writeFileSync(RESULTS_FILE, JSON.stringify({ ...readResults(), [benchmark]: Object.fromEntries(entries) }));
}

export const isVariantEnabled = (variant: string) => new RegExp(process.env.BENCH_LANES ?? '', 'i').test(variant);

export async function measureMs(callback: () => unknown) {
  const startTime = performance.now();
  await callback();
  return performance.now() - startTime;
}

/** Each variant returns its duration. The first round is a warm-up, and the starting variant rotates each round. */
export async function runInterleaved(
  benchmark: string,
  variants: Record<string, () => Promise<number>>,
  rounds = ROUNDS,
) {
  const names = Object.keys(variants).filter(isVariantEnabled);
  const samples = Object.fromEntries(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round <= rounds; round++) {
    for (let offset = 0; offset < names.length; offset++) {
      const name = names[(round + offset) % names.length]!;
      const ms = await variants[name]!();
      if (round) samples[name]!.push(ms);
    }
  }
  saveSamples(benchmark, samples);
}
