/** A run commits and reads only on a page that shows its own record. */

import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { startDemo } from '../../../demo/server.js';
import { setActionValue } from '../../../src/capability/edit.ts';
import { updateInputDeclaration } from '../../../src/capability/edit-inputs.ts';
import { mapFields } from '../../../src/capability/walk.ts';
import { type Capability, type ReplayOptions, record, replay, toPlaywright } from '../../../src/node/index.ts';
import { clickElement, getButton, pause, selectByTyping, typeInto } from '../../conformance/user-actions.ts';
import { closePage, launchTestBrowser } from '../../support/browser.ts';
import { runPlaywrightTests } from '../../support/playwright-test.ts';
import { useRecorder } from './support.ts';

describe('a transfer recorded on the demo, with no added check', () => {
  let browser: Browser;
  let demo: Awaited<ReturnType<typeof startDemo>>;
  let recorded: Capability;
  let page: Page;

  async function sendTransfer(userPage: Page, amount: string) {
    await selectByTyping(userPage.getByLabel('From account'), 'Savings');
    await typeInto(userPage.getByLabel('Amount'), amount);
    await clickElement(getButton(userPage, 'Send transfer'));
    await userPage.getByText('Transfer complete').waitFor();
  }

  const run = (options: ReplayOptions = {}, capability = recorded) =>
    replay(page, capability, { inputs: { memberNumber: '10150', amount: '30' }, timeout: 8000, ...options });
  const listPayments = () => demo.state.transfers.slice(1).map(({ member, cents }) => `${member} ${cents}`);

  async function runUntilApproval() {
    const capability = structuredClone(recorded);
    capability.steps.at(-1)!.approval = true;
    const paused = await run({}, capability);
    expect(paused.code).toBe('APPROVAL_REQUIRED');
    const resume = (answer?: { kind: 'approve' }) =>
      run({ timeout: 2500, resume: { checkpoint: paused.checkpoint!, answer } }, capability);
    return { paused, resume };
  }

  beforeAll(async () => {
    [browser, demo] = await Promise.all([launchTestBrowser(), startDemo()]);
    const userPage = await browser.newPage();
    await userPage.goto(`${demo.url}/members`);
    const recording = await record(userPage, { name: 'Transfer' });
    await typeInto(userPage.getByLabel('Member number'), '10003');
    await clickElement(getButton(userPage, 'Search'));
    await clickElement(userPage.getByRole('link', { name: 'New transfer' }));
    await sendTransfer(userPage, '25.00');
    await pause(150);
    recorded = await recording.stop();
    await closePage(userPage);
  });
  beforeEach(async () => {
    Object.assign(demo.state, { wrongMember: false, redesign: false, onTransfer: undefined });
    demo.state.transfers.splice(1);
    page = await browser.newPage();
  });
  afterEach(() => closePage(page));
  afterAll(() => Promise.all([browser.close(), demo.close()]));

  test.for([false, true])('pays the member of this run (redesigned: %s)', async (redesign) => {
    demo.state.redesign = redesign;
    const { status, message } = await run();
    expect([status, listPayments()], message).toEqual(['success', ['10150 3000']]);
  });

  test.for([false, true])('pays nobody when the app mixes up members (redesigned: %s)', async (redesign) => {
    Object.assign(demo.state, { wrongMember: true, redesign });
    const result = await run({ timeout: 2500 });
    expect([result.code, result.checkpoint?.submitted, listPayments()]).toEqual(['RECORD_MISMATCH', false, []]);
    expect(result.message).toContain('"10151" where "10150" should be');
  });

  test.for([false, true])('with no value trace, as in version 1 (members mixed up: %s)', async (wrongMember) => {
    demo.state.wrongMember = wrongMember;
    const capability = mapFields(recorded, /^(?:shows|signature|fields)$/, () => undefined);
    const { code, message } = await run({ timeout: wrongMember ? 2500 : 8000 }, capability);
    expect([code, listPayments()], message).toEqual(
      wrongMember ? ['RECORD_MISMATCH', []] : [undefined, ['10150 3000']],
    );
  });

  test('the evidence follows a value that an edit has replaced with a constant', async () => {
    const step = recorded.steps.find(({ actions }) =>
      JSON.stringify(actions.at(-1)).includes('"value":[{"input":"amount"}]'),
    )!;
    const location = { nodeId: step.id, actionIndex: step.actions.length - 1 };
    const capability = setActionValue(setActionValue(recorded, location, '7'), location, '8');
    const { status, message } = await run({ inputs: { memberNumber: '10150' } }, capability);
    expect([status, listPayments()], message).toEqual(['success', ['10150 800']]);
    expect(capability.inputs.map(({ name }) => name)).not.toContain('amount');
  });

  test.for([false, true])('the export checks the record too (members mixed up: %s)', async (wrongMember) => {
    demo.state.wrongMember = wrongMember;
    const source = toPlaywright(updateInputDeclaration(recorded, 'memberNumber', { default: '10150' }));
    const { typeErrors, testResults } = await runPlaywrightTests({ transfer: source }, {}, wrongMember ? 2500 : 8000);
    const { error } = testResults.transfer!;
    expect([typeErrors, listPayments()], error).toEqual(['', wrongMember ? [] : ['10150 2500']]);
    expect(error).toMatch(wrongMember ? /The page shows/ : /^$/);
  });

  test("quotes the browser's validation of an amount, without waiting for the timeout", async () => {
    const result = await run({ inputs: { memberNumber: '10150', amount: '0' }, timeout: 600_000 });
    expect([result.commit, result.checkpoint?.submitted, listPayments()]).toEqual(['refused', false, []]);
    expect(result.message).toMatch(/the page refused Amount: ".*0\.01.*"\. Nothing was saved/);
  });

  test("quotes the server's refusal", async () => {
    const result = await run({ inputs: { memberNumber: '10150', amount: '99999999' } });
    expect([result.commit, result.checkpoint?.submitted, listPayments()]).toEqual(['refused', false, []]);
    expect(result.message).toContain('Insufficient funds');
  });

  test('does not advise another run when a booked transfer is never answered', async () => {
    const { promise, resolve } = Promise.withResolvers<void>();
    demo.state.onTransfer = () => promise;
    const result = await run({ timeout: 2500 }).finally(resolve);
    expect([result.commit, result.checkpoint?.submitted, listPayments()]).toEqual(['unknown', true, ['10150 3000']]);
    expect(result.message).not.toMatch(/again/);
  });

  test("an approval shows the record, and does not cover another member's form", async () => {
    const { paused, resume } = await runUntilApproval();
    expect(paused.approval).toMatchObject({ record: ['Member number: 10150'], inputs: { amount: '30' } });
    await page.goto(`${demo.url}/members/10099/transfer`);
    expect([(await resume({ kind: 'approve' })).code, listPayments()]).toEqual(['RECORD_MISMATCH', []]);
  });

  test.for([undefined, { kind: 'approve' } as const])(
    'an old receipt with the same values is not the result of this run (answer: %j)',
    async (answer) => {
      await run();
      const { resume } = await runUntilApproval();
      await page.goto(`${demo.url}/transfers/${demo.state.transfers[1].reference}`);
      expect([(await resume(answer)).code, listPayments()]).toEqual(['RESULT_UNKNOWN', ['10150 3000']]);
    },
  );

  test('a transfer that the user sent during the pause is not sent again', async () => {
    const { resume } = await runUntilApproval();
    await clickElement(getButton(page, 'Send transfer'));
    await page.getByText('Transfer complete').waitFor();
    expect([(await resume({ kind: 'approve' })).status, listPayments()]).toEqual(['success', ['10150 3000']]);
  });
});

describe('a lookup that leaves the previous record in the page', () => {
  const recordTask = useRecorder();
  /** Only C-2001 and C-4004 exist. `render` shows a customer, and `onMissing` runs for any other number. */
  const buildPage = (markup: string, render: string, onMissing = '') => `
    <label>Number <input id="number"></label><button onclick="lookUp()">Find</button><p id="note"></p>${markup}
    <button onclick="log('suspended ' + current); fetch('/', { method: 'POST' })">Suspend</button><script>
    let current = 'C-1000';
    const render = () => { ${render} };
    function lookUp() { if (/C-(2001|4004)/.test(number.value)) { current = number.value; render(); } else { ${onMissing} } }
    render();</script>`;

  test.for([
    ['a heading', '<h2 id="out"></h2>', `out.textContent = 'Kunde ' + current`, ''],
    ['a definition list', '<dl><dt>顧客番号<dd id="out"></dl>', 'out.textContent = current', ''],
    [
      'a two-column table',
      '<table><tr><th>Nº<td id="out"><tr><th>Plan<td>Basic</table>',
      'out.textContent = current',
      '',
    ],
    ['a read-only field', '<label>Client <input id="out" readonly></label>', 'out.value = current', ''],
    [
      'a read-only field of a large page',
      `<label>Client <input id="out" readonly></label>${'<p>Terms apply.</p>'.repeat(300)}`,
      'out.value = current',
      '',
    ],
    [
      'a shadow root',
      '<div id="out"></div>',
      `(out.shadowRoot ?? out.attachShadow({ mode: 'open' })).innerHTML = '<p>Id: ' + current`,
      '',
    ],
    [
      'a paragraph, under a message that names the number',
      '<h2>Klient</h2><p id="out"></p>',
      'out.textContent = current',
      `note.textContent = 'Brak klienta ' + number.value`,
    ],
  ])('stops the commit where the record is shown in %s', async ([, markup, render, onMissing]) => {
    const { run, expectSuccess, mapInputs, site } = await recordTask(
      () => buildPage(markup!, render!, onMissing),
      async (page) => {
        await typeInto(page.getByLabel('Number'), 'C-2001');
        await clickElement(getButton(page, 'Find'));
        await clickElement(getButton(page, 'Suspend'));
      },
    );
    const missing = await run({ inputs: mapInputs({ 'C-2001': 'C-3002' }), timeout: 1500 });
    expect([missing.code, site.log]).toEqual(['RECORD_MISMATCH', []]);
    await expectSuccess({ inputs: mapInputs({ 'C-2001': 'C-4004' }), start: 'fresh' });
    expect(site.log).toEqual(['suspended C-4004']);
  });
});

describe('a lone link whose click sent a write', () => {
  const recordTask = useRecorder();

  test.for([
    ['Entwurf', 'success', ['Entwurf']],
    ['Kundenkonto', 'failed', []],
  ] as const)('under the heading %s ends in %s', async ([heading, status, log]) => {
    const { run, site } = await recordTask(
      ({ changed }) => `<h1>${changed ? heading : 'Entwurf'}</h1><a id="main" href="#" onclick="event.preventDefault();
        log(document.querySelector('h1').textContent); fetch('/', { method: 'POST' })">Verwerfen</a>`,
      (page) =>
        Promise.all([
          page.waitForResponse((response) => response.request().method() === 'POST'),
          clickElement(page.getByRole('link')),
        ]),
    );
    const result = await run({ timeout: status === 'success' ? 8000 : 1500 });
    expect([result.status, site.log], result.message).toEqual([status, log]);
  });
});
