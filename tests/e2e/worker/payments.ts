/** A mock payment site, and helpers that start a recording, a run or a batch and hold it partway. */
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { waitUntil } from '../../support/extension.ts';
import { waitForOverlayText } from '../../support/overlay.ts';
import type { ExtensionFixture } from './support.ts';

/** Creates a gate that blocks server responses while `closed` is true, until `open` is called. */
export function createGate() {
  let waiting: (() => void)[] = [];
  const state = {
    closed: false,
    waitUntilOpen: () => (state.closed ? new Promise<void>((resolve) => waiting.push(resolve)) : undefined),
    waitForRequest: () => waitUntil(() => waiting.length, 'a request at the gate'),
    open() {
      state.closed = false;
      for (const release of waiting) release();
      waiting = [];
    },
  };
  return state;
}

/** Serves a three-page payment. `paid` lists committed payments; `gates` block the second and third pages. */
export async function servePayments(rote: ExtensionFixture) {
  const paid: string[] = [];
  const gates = { details: createGate(), pay: createGate() };
  const network = { down: false };
  const site = await rote.serve(() => ({
    '/': `<title>Payments</title><h1>New payment</h1><form action="/details">
      <label>Payee <input name="payee"></label> <button>Continue</button></form>`,
    async '/details'(url, response) {
      await gates.details.waitUntilOpen();
      if (network.down) return void response.destroy();
      return `<h1>Details</h1><form method="post" onsubmit="action = '/pay' + location.search + '&' + new URLSearchParams(new FormData(this))">
        <label>Amount <input name="amount"></label> <label>Memo <input name="memo"></label> <button>Pay</button></form>
        <p>To ${url.searchParams.get('payee')}</p>`;
    },
    async '/pay'(url) {
      paid.push([...url.searchParams.values()].join(' '));
      await gates.pay.waitUntilOpen();
      return '<h1>Receipt</h1><p role="status">Payment sent</p>';
    },
    '/elsewhere':
      '<h1>Elsewhere</h1><label>Amount <input></label><button onclick="log(\'wrong\')">Close account</button>',
  }));
  rote.afterTest(() => Object.values(gates).map((gate) => gate.open()));

  async function submitPayee(page: Page) {
    await page.getByLabel('Payee').fill('Grace');
    await page.getByRole('button', { name: 'Continue' }).click();
    await page.getByLabel('Amount').waitFor();
  }
  async function submitDetails(page: Page) {
    await page.getByLabel('Amount').fill('250');
    await page.getByLabel('Memo').fill('Rent');
    await page.getByRole('button', { name: 'Pay' }).click();
    await page.getByRole('status').waitFor();
  }
  async function record() {
    const capability = await rote.record(site.url, (page) => submitPayee(page).then(() => submitDetails(page)));
    paid.length = 0;
    return capability;
  }
  return { site, url: site.url, paid, gates, network, submitPayee, submitDetails, record };
}

export const INPUTS = { payee: 'Ada', amount: '75', memo: 'Books' };
export const SINGLE_PAYMENT = ['Ada 75 Books'];

/** Starts a run and blocks it at `gateName`: before the second page, or after the payment is committed. */
export async function startBlockedRun(rote: ExtensionFixture, gateName: 'details' | 'pay') {
  const bank = await servePayments(rote);
  const capability = await bank.record();
  const { page, tabId } = await rote.openTab(bank.url);
  const gate = bank.gates[gateName];
  gate.closed = true;
  const runId = await rote.startRun(capability, tabId, INPUTS);
  await gate.waitForRequest();
  return { bank, capability, page, tabId, runId, gate };
}

/** Starts a recording and advances it to the second page. */
export async function startPartialRecording(rote: ExtensionFixture) {
  const bank = await servePayments(rote);
  const { page, tabId } = await rote.openTab(bank.url);
  await rote.send({ type: 'record', tabId });
  await bank.submitPayee(page);
  await waitForOverlayText(page, '2 steps');
  const [{ id }] = await rote.extension.readStore('recordings');
  return { bank, page, tabId, id };
}

export async function expectCompleteRecording(
  rote: ExtensionFixture,
  { bank, tabId }: Omit<Awaited<ReturnType<typeof startPartialRecording>>, 'id'>,
) {
  const capability = await rote.stopRecording();
  bank.paid.length = 0;
  expect((await rote.run(capability, tabId, { payee: 'Ada', amount: '75' })).status).toBe('success');
  expect(bank.paid).toEqual(['Ada 75 Rent']);
  return capability;
}

const PAYEES = ['Ada', 'Lin', 'Noor', 'Tomas'];
export const ALL_PAYMENTS = PAYEES.map((payee) => `${payee} 250 Rent`);
export const buildRows = (payees: string[]) => payees.map((payee, index) => ({ number: index + 2, inputs: { payee } }));

/** Starts a batch and blocks it after its second payment is committed, before the receipt is sent. */
export async function startBlockedBatch(rote: ExtensionFixture) {
  const bank = await servePayments(rote);
  const { id: capabilityId } = await bank.record();
  const { page, tabId } = await rote.openTab(bank.url);
  bank.gates.pay.closed = true;
  const { batchId } = await rote.send({
    type: 'start-batch',
    capabilityId,
    tabId,
    source: 'Test',
    rows: buildRows(PAYEES),
  });
  await bank.gates.pay.waitForRequest();
  bank.gates.pay.open();
  bank.gates.pay.closed = true;
  await bank.gates.pay.waitForRequest();
  return { bank, page, tabId, batchId };
}
