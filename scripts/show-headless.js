import { chromium } from 'playwright-core';
import { loadSample } from '../demo/samples.js';
import { replay } from '../dist/node/index.js';
import { isSandboxEnabled } from '../src/node/sandbox.ts';

function printResult(heading, result) {
  console.log(`\n${heading}`);
  for (const { title, status, durationMs, resolvedBy } of result.steps) {
    const mark = { success: '✓', failed: '✗' }[status] ?? '·';
    const notes = [`${Math.round(durationMs)} ms`, resolvedBy === 'local' && 'healed locally'].filter(Boolean);
    console.log(`  ${mark} ${title}${status === 'pending' ? '' : ` (${notes.join(', ')})`}`);
  }
  const outputs = Object.entries(result.outputs).map(([name, value]) => `${name} = ${value}`);
  const totals = [`${Math.round(result.durationMs)} ms`, `${result.modelCalls} model calls`];
  console.log(`  ${result.status}: ${[result.outcome ?? [], outputs, totals].flat().join(', ')}`);
}

/** Replays the sample with new inputs, and prints each result. */
export async function runDemo(executablePath, demo) {
  const capability = loadSample('read-balance', demo.url);
  const runs = [
    { heading: 'For member 10042', memberNumber: '10042', expected: 'success' },
    { heading: 'For a member who does not exist', memberNumber: '99999', expected: 'outcome' },
    { heading: 'For member 10007, after a redesign', memberNumber: '10007', expected: 'success', redesign: true },
  ];
  console.log(`Replaying "${capability.name}" headless on the demo. With a display, this opens the extension instead.`);
  await using browser = await chromium.launch({ executablePath, chromiumSandbox: isSandboxEnabled() });
  for (const { heading, memberNumber, expected, redesign = false } of runs) {
    demo.state.redesign = redesign;
    const result = await replay(await browser.newPage(), capability, {
      inputs: { memberNumber },
      fallbackToLLM: false,
    });
    printResult(heading, result);
    if (result.status !== expected) throw new Error(result.message);
  }
}
