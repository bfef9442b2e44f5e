import { createRunner, PuppeteerRunnerExtension, parse } from '@puppeteer/replay';
import puppeteer from 'puppeteer-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serialize } from '../../../src/capability/serialize.ts';
import { parseCapability } from '../../../src/formats/parse.ts';
import { summarize } from '../../../src/formats/share.ts';
import { findBrowser } from '../../../src/node/find-browser.ts';
import { replay } from '../../../src/node/replay.ts';
import { closePage, launchTestBrowser, OFFLINE_ARGS } from '../../support/browser.ts';
import {
  BOOKING_PAGE,
  buildRecorderFlow,
  EXPECTED_BOOKING,
  IMPORT_FORMATS,
  PASSWORD,
} from '../../support/import-formats.ts';
import { serveSite } from '../../support/site.ts';

const SEARCH_PAGE = `<input id="q" aria-label="Guest"><ul>${['Noor Vale', 'Ivo Marsh']
  .map((name) => `<li><a href="#" onclick="log('${name}')">Open ${name}</a>`)
  .join('')}</ul>`;
const CANCEL_BUTTON = `<button type="button" onclick="log('cancelled')">Cancel</button>`;

let browser: Awaited<ReturnType<typeof launchTestBrowser>>;
let site: Awaited<ReturnType<typeof serveSite>>;

beforeAll(async () => {
  browser = await launchTestBrowser();
  site = await serveSite(({ changed }) => ({
    '/': changed ? BOOKING_PAGE.replace('<button', `${CANCEL_BUTTON}<button`) : BOOKING_PAGE,
    '/search': SEARCH_PAGE,
  }));
});

afterAll(async () => {
  site.close();
  await browser.close();
});

async function expectReplaySuccess(capability, inputs, changed = false) {
  site.state.changed = changed;
  site.log.length = 0;
  const page = await browser.newPage();
  const result = await replay(page, capability, { inputs, fallbackToLLM: false });
  await closePage(page);
  expect(result.status, result.message).toBe('success');
  return result.capability;
}

test.each(Object.keys(IMPORT_FORMATS))(
  '%s: replays, gains fingerprints, and then accepts new inputs on a changed page',
  async (name) => {
    const verified = await expectReplaySuccess(parseCapability(JSON.stringify(IMPORT_FORMATS[name](site.url))), {
      password: PASSWORD,
    });
    expect(site.log).toEqual([EXPECTED_BOOKING]);
    expect(serialize(verified)).not.toContain('tr0ub');
    expect(summarize(verified).unverified).toBe(0);
    await expectReplaySuccess(
      parseCapability(serialize(verified)),
      { guest: 'Ivo', room: 'Single', password: 'x', wish: 'Quiet' },
      true,
    );
    expect(site.log).toEqual(['Ivo|1|true|x|Quiet']);
  },
);

test('an unverified step does not click a different button at its XPath', async () => {
  await expectReplaySuccess(
    parseCapability(JSON.stringify(IMPORT_FORMATS.HyperAgent(site.url))),
    { password: PASSWORD },
    true,
  );
  expect(site.log).toEqual([EXPECTED_BOOKING]);
});

test('a Recorder flow gives the same page result as under @puppeteer/replay', async () => {
  await expectReplaySuccess(parseCapability(JSON.stringify(buildRecorderFlow(site.url))), { password: PASSWORD });
  const roteLog = site.log.splice(0);
  const puppeteerBrowser = await puppeteer.launch({
    executablePath: findBrowser(),
    args: [...OFFLINE_ARGS, '--no-sandbox'],
  });
  try {
    const extension = new PuppeteerRunnerExtension(puppeteerBrowser, await puppeteerBrowser.newPage());
    await (await createRunner(parse(buildRecorderFlow(site.url)), extension)).run();
  } finally {
    await puppeteerBrowser.close();
  }
  expect(site.log).toEqual(roteLog);
});

test('a Recorder click on a typed value is parameterized by the input', async () => {
  const steps = [
    { type: 'navigate', url: `${site.url}search` },
    { type: 'change', value: 'Noor Vale', selectors: [['aria/Guest'], ['#q']] },
    { type: 'click', selectors: [['aria/Open Noor Vale'], ['li:nth-of-type(1) > a'], ['xpath//html/body/ul/li[1]/a']] },
  ];
  await expectReplaySuccess(parseCapability(JSON.stringify({ title: 'Open a guest', steps })), { guest: 'Ivo Marsh' });
  expect(site.log).toEqual(['Ivo Marsh']);
});
