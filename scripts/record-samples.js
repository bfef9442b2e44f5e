// `npm run samples`: records the demo's sample capabilities again, with the real recorder.
import { mkdir, writeFile } from 'node:fs/promises';
import { chromium } from 'playwright-core';
import { runnerImport } from 'vite';
import { STAFF } from '../demo/bank.js';
import { getSampleUrl } from '../demo/samples.js';
import { DEMO_PORT, startDemo } from '../demo/server.js';

const { pageSource } = (await runnerImport('./scripts/page-source.ts')).module;
const importSource = async (file) => (await runnerImport(`./src/${file}.ts`, { plugins: [pageSource()] })).module;
const [
  { findBrowser, record, serialize, validateCapability },
  { openTab },
  { createPlaywrightHost },
  { bindDescription },
] = await Promise.all(['node/index', 'cdp/cdp-tab', 'node/playwright-host', 'capability/bind'].map(importSource));

const { getInitialNodeId } = await importSource('capability/node-ids');
const appendStep = ({ steps }, step) => steps.push({ id: getInitialNodeId(steps.length), kind: 'step', ...step });

const MEMBER = '10003';
const memberNumber = [{ input: 'memberNumber' }];
const buildOutcome = (code, text) => ({ code, when: { kind: 'text', text } });
const notFound = buildOutcome('MEMBER_NOT_FOUND', 'No member found');
const required = { required: true };
const memberConstraints = { ...required, pattern: '\\d{5}' };

/** Describes the value next to `caption`, as the side panel's picker would. */
async function describeValueTarget(page, caption) {
  const tab = await openTab(createPlaywrightHost(page));
  const entries = await tab.buildOutline();
  const { handle } = entries[entries.findIndex(({ words }) => words === caption) + 1];
  const description = await tab.describeElement(handle, 'read');
  await tab.close();
  return bindDescription(description, { inputs: { memberNumber: MEMBER }, outputs: {} });
}

const buildMemberCheck = async (page) => ({
  kind: 'text',
  target: await describeValueTarget(page, 'Member number'),
  text: memberNumber,
});
const buildReadStep = async (page, caption, output) => ({
  actions: [{ type: 'read', target: await describeValueTarget(page, caption), output }],
});

async function findMember(page) {
  await page.getByLabel('Member number').fill(MEMBER);
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByText('Member profile').waitFor();
}

/** `act` is recorded. `edit` then makes the edits that a user would make in the side panel, on the final page. */
const samples = {
  'read-balance': {
    name: 'Read a savings balance',
    description: 'Finds a member and reads their savings balance.',
    path: '/members',
    inputs: { memberNumber: memberConstraints },
    act: findMember,
    async edit(capability, page) {
      appendStep(capability, await buildReadStep(page, 'Savings balance', 'savingsBalance'));
      capability.outputs.push({ name: 'savingsBalance', type: 'money' });
      capability.checks.push(await buildMemberCheck(page));
      capability.outcomes.push(notFound);
    },
  },
  transfer: {
    name: 'Transfer between accounts',
    description: "Moves money from one of a member's accounts to the other, and reads the reference.",
    path: '/members',
    inputs: {
      memberNumber: memberConstraints,
      fromAccount: { ...required, options: ['Checking', 'Savings'], suggestions: undefined },
      amount: required,
    },
    async act(page) {
      await findMember(page);
      await page.getByRole('link', { name: 'New transfer' }).click();
      await page.getByLabel('From account').selectOption('Checking');
      await page.getByLabel('Amount').fill('25.00');
      await page.getByLabel('Memo').fill('Rainy day');
      await page.getByRole('button', { name: 'Send transfer' }).click();
      await page.getByText('Transfer complete').waitFor();
    },
    async edit(capability, page) {
      capability.checks.push({ kind: 'text', text: 'Transfer complete' }, await buildMemberCheck(page));
      const readStep = await buildReadStep(page, 'Reference', 'reference');
      // Blocks the transfer unless the form shows the requested member.
      await page.goto(new URL(`/members/${MEMBER}/transfer`, page.url()).href);
      capability.steps.find(({ actions }) => actions.some(({ type }) => type === 'select')).before = [
        await buildMemberCheck(page),
      ];
      appendStep(capability, readStep);
      capability.outputs.push({ name: 'reference', type: 'text' });
      capability.outcomes.push(notFound, buildOutcome('INSUFFICIENT_FUNDS', 'Insufficient funds'));
    },
  },
  'sign-in': {
    name: 'Sign in',
    description: 'Signs in to the demo. Its password is on the sign-in page.',
    path: '/login',
    async act(page) {
      await page.getByLabel('Username').fill(STAFF.username);
      await page.getByLabel('Password').fill(STAFF.password);
      await page.getByRole('button', { name: 'Sign in' }).click();
      await page.getByText('Find a member').waitFor();
    },
    edit(capability) {
      capability.checks.push({ kind: 'text', text: 'Sign out' });
      capability.outcomes.push(buildOutcome('WRONG_PASSWORD', 'Incorrect username or password'));
    },
  },
};

const demo = await startDemo({ port: DEMO_PORT });
const browser = await chromium.launch({ executablePath: findBrowser() });
try {
  await mkdir(new URL('.', getSampleUrl('')), { recursive: true });
  for (const [file, { name, description, path, inputs = {}, act, edit }] of Object.entries(samples)) {
    const page = await browser.newPage();
    await page.goto(demo.url + path);
    const recording = await record(page, { name });
    await act(page);
    const capability = { ...(await recording.stop()), id: `demo-${file}`, description };
    for (const input of capability.inputs) Object.assign(input, inputs[input.name]);
    await edit(capability, page);
    await writeFile(getSampleUrl(file), serialize(validateCapability(capability)));
  }
} finally {
  await browser.close();
  await demo.close();
}
