/** Prints the statistics after the benchmarks, and writes the chart of the side-by-side tasks. */
import { rmSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { type BenchmarkResults, readResults } from './statistics.ts';

const CHART_PATH = 'docs/images/speed.svg';
const CHARTED_VARIANTS = ['Rote extension', 'Rote library', 'Playwright', '@puppeteer/replay'];
const COLORS = ['#4f46e5', '#818cf8', '#64748b', '#a8b3c2'];
const formatNumber = (value: number) => Number(value.toPrecision(3)).toLocaleString('en');

function renderTable(results: BenchmarkResults) {
  const rows = Object.entries(results).flatMap(([benchmark, variants]) =>
    Object.entries(variants).map(([variant, { median, min, max }], index) => {
      const ratio =
        variants.Playwright && variant !== 'Playwright' ? `${(variants.Playwright.median / median).toFixed(1)}x` : '';
      return `| ${index ? '' : benchmark} | ${variant} | ${formatNumber(median)} | ${min === max ? '' : `${formatNumber(min)}–${formatNumber(max)}`} | ${ratio} |`;
    }),
  );
  return ['| Benchmark | Variant | Median | Range | Speedup over Playwright |', '|---|---|--:|--:|--:|', ...rows].join(
    '\n',
  );
}

function renderChart(benchmarks: [string, BenchmarkResults[string]][]) {
  let y = 8;
  const elements = benchmarks.flatMap(([benchmark, variants]) => {
    const maxMs = Math.max(...CHARTED_VARIANTS.map((variant) => variants[variant]?.median ?? 0));
    y += 26;
    const title = `<text x="16" y="${y}" font-weight="600">${benchmark.replace(', ms', '')}</text>`;
    const bars = CHARTED_VARIANTS.flatMap((variant, index) => {
      const ms = variants[variant]?.median;
      if (!ms) return [];
      y += 22;
      const width = Math.round((440 * ms) / maxMs);
      return `<text x="16" y="${y}">${variant}</text><rect x="160" y="${y - 13}" width="${width}" height="16" rx="3" fill="${COLORS[index]}"/><text x="${168 + width}" y="${y}">${formatNumber(ms)} ms</text>`;
    });
    y += 8;
    return [title, ...bars];
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="700" height="${y + 12}" font-family="system-ui, sans-serif" font-size="13" fill="#1e293b" role="img">
<title>Median time of each task, by the tool that ran it</title><rect width="100%" height="100%" rx="8" fill="#fff"/>
${elements.join('\n')}
</svg>\n`;
}

export default function setup() {
  rmSync('test-results/bench.json', { force: true });
  return () => {
    const results = readResults();
    console.log(`\n${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}\n\n${renderTable(results)}\n`);
    const benchmarks = Object.entries(results).filter(
      ([, variants]) => variants.Playwright && variants['Rote extension'],
    );
    if (benchmarks.length >= 6) writeFileSync(CHART_PATH, renderChart(benchmarks));
  };
}
