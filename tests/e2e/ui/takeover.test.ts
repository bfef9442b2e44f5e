import { afterEach, beforeEach, expect, test } from 'vitest';
import { serveSite } from '../../support/site.ts';
import { createGate } from '../worker/payments.ts';
import { type DemoFixture, launchDemoFixture } from './demo-fixture.ts';
import {
  clickButton,
  expectUi,
  getButton,
  getField,
  getStatus,
  getSteps,
  openEditor,
  pickElement,
  runFromEditor,
  runFromList,
  startRecording,
  toggleRow,
  waitForPopupClose,
  waitForReopenedPopup,
} from './page-objects.ts';

let fixture: DemoFixture;
const TRANSFER_INPUTS = { 'Member number': '10020', Amount: '12.50', Memo: 'Rent' };
const EXPECTED_TRANSFERS = [{ member: '10020', cents: 1250, memo: 'Rent' }];

beforeEach(async () => {
  fixture = await launchDemoFixture({ Transfer: 'transfer' });
});
afterEach(() => fixture.close());

test('when the session expires mid-run, the run resumes after the user signs in', async () => {
  const { demo, rote, page } = fixture;
  demo.state.onRequest = (_method: string, path: string) => {
    if (!path.endsWith('/transfer')) return;
    demo.state.onRequest = undefined;
    demo.expireLogin();
  };
  await runFromList(await rote.openPopup(), 'Transfer', TRANSFER_INPUTS);
  await expect.poll(() => rote.readStore('runs'), { timeout: 30_000 }).toMatchObject([{ status: 'paused' }]);
  await expectUi((await rote.openPopup()).getByRole('alert')).toContainText('Sign in, then resume');

  await rote.stopWorker();
  await page.getByLabel('Username').fill('teller');
  await page.getByLabel('Password').fill('harbor-demo');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByLabel('Amount').waitFor();
  const popup = await rote.openPopup();
  await waitForPopupClose(popup, clickButton(popup, 'Resume'));
  await expectUi(getStatus(await waitForReopenedPopup(rote))).toContainText('Success');
  expect(demo.state.transfers).toMatchObject(EXPECTED_TRANSFERS);
});

test('a step marked for approval waits for it, and Stop cancels the step', async () => {
  const panel = await openEditor(fixture.rote, 'Transfer');
  const sendStep = getSteps(panel).filter({ hasText: 'Send transfer' });
  await toggleRow(sendStep);
  await getField(sendStep, 'Ask for approval').selectOption('Always');
  await expectUi(sendStep).toContainText('Needs approval');

  await runFromEditor(panel, TRANSFER_INPUTS);
  await expectUi(panel.getByRole('alert')).toContainText('Approval needed');
  await clickButton(panel, 'Stop');
  await expectUi(getStatus(panel)).toContainText('Stopped');
  expect(fixture.demo.state.transfers).toEqual([]);

  await runFromEditor(panel, TRANSFER_INPUTS);
  await clickButton(panel, 'Approve');
  await expectUi(getStatus(panel)).toContainText('Success');
  expect(fixture.demo.state.transfers).toMatchObject(EXPECTED_TRANSFERS);
});

test('step-by-step mode runs one step per click on Next step', async () => {
  const { page, rote, demo } = fixture;
  const panel = await openEditor(rote, 'Transfer');
  await runFromEditor(panel, TRANSFER_INPUTS, (form) => getField(form, 'Pace').selectOption('Step by step'));
  await expectUi(getButton(panel, 'Next step')).toBeVisible();
  await expectUi(page.getByLabel('Member number')).toHaveValue('10020');
  await clickButton(panel, 'Next step');
  await expectUi(panel.getByRole('img', { name: 'Step 3: Waiting' })).toBeVisible();
  await expectUi(page.getByRole('heading', { name: 'Member profile' })).toBeVisible();
  await clickButton(panel, 'Finish');
  await expectUi(getStatus(panel)).toContainText('Success');
  expect(demo.state.transfers).toMatchObject(EXPECTED_TRANSFERS);
});

test('the user picks a missing element, and the new target is saved after the run succeeds', async () => {
  const { page, rote, demo } = fixture;
  await rote.putRecord('settings', { timeout: 3000 }, 'settings');
  await page.addInitScript(() =>
    addEventListener('DOMContentLoaded', () => {
      const link = document.querySelector('a[href$="/transfer"]');
      if (!link) return;
      document
        .querySelector('h1')!
        .insertAdjacentHTML(
          'afterend',
          `<button onclick="location.href='${link.getAttribute('href')}'">Move money</button>`,
        );
      link.remove();
    }),
  );
  const panel = await openEditor(rote, 'Transfer');
  await runFromEditor(panel, TRANSFER_INPUTS);
  await expectUi(panel.getByRole('alert')).toContainText('Show Rote the element');
  await pickElement(page.getByRole('button', { name: 'Move money' }), () => clickButton(panel, 'Point at it'));
  await expectUi(getStatus(panel)).toContainText('Success');
  expect(demo.state.transfers).toMatchObject(EXPECTED_TRANSFERS);
  await expectUi(getSteps(panel).filter({ hasText: 'Move money' })).toHaveCount(1);
});

test('a CAPTCHA pauses the run, which resumes after the user solves it', async () => {
  const { page, rote, demo } = fixture;
  await rote.putRecord('settings', { timeout: 5000 }, 'settings');
  await page.addInitScript(() =>
    addEventListener('DOMContentLoaded', () => {
      if (!location.pathname.endsWith('/transfer')) return;
      const form = document.querySelector<HTMLElement>('main form')!;
      const challenge = Object.assign(document.createElement('button'), { id: 'captcha', textContent: 'I am human' });
      challenge.onclick = () => challenge.replaceWith(form);
      form.replaceWith(challenge);
    }),
  );
  const panel = await openEditor(rote, 'Transfer');
  await runFromEditor(panel, TRANSFER_INPUTS);
  await expectUi(panel.getByRole('alert')).toContainText('The page asks for a person');
  await clickButton(page, 'I am human');
  await clickButton(panel, 'Resume');
  await expectUi(getStatus(panel)).toContainText('Success');
  expect(demo.state.transfers).toMatchObject(EXPECTED_TRANSFERS);
});

test.for([
  ['Yes, go on', ['sent', 'closed']],
  ['No, do it', ['sent', 'sent', 'closed']],
] as const)('"Did this step happen?" is answered with "%s"', async ([answer, log], { onTestFinished }) => {
  const { page, rote } = fixture;
  const gate = createGate();
  const site = await serveSite(() => ({
    '/': `<button onclick="log('sent'); fetch('/send', { method: 'POST' })">Send</button>
      <button onclick="log('closed')">Close</button>`,
    '/send': async () => (await gate.waitUntilOpen()) ?? '',
  }));
  onTestFinished(site.close);
  await page.goto(site.url);
  const panel = await rote.openPanel();
  await startRecording(panel);
  await Promise.all([page.waitForResponse('**/send'), clickButton(page, 'Send')]);
  await clickButton(page, 'Close');
  await expectUi(getSteps(panel)).toHaveCount(2);
  await clickButton(panel, 'Stop');

  site.log.length = 0;
  gate.closed = true;
  await runFromEditor(panel);
  await gate.waitForRequest();
  await rote.stopWorker();
  gate.open();
  await expectUi(panel.getByRole('alert')).toContainText('Interrupted');
  await clickButton(panel, 'Resume');
  await expectUi(panel.getByRole('alert')).toContainText('Did this step happen?');
  expect(site.log).toEqual(['sent']);
  await clickButton(panel, answer);
  await expectUi(getStatus(panel)).toContainText('Success');
  expect(site.log).toEqual(log);
});

test.for([
  ['✓', 'Success'],
  ['✕', 'Failed'],
])('a run that ends in a background tab shows the badge %s until the popup is opened', async ([badge, statusText]) => {
  const { rote, demo } = fixture;
  const getBadgeText = async () => (await rote.getExtensionPage()).evaluate(() => chrome.action.getBadgeText({}));
  await rote.putRecord('settings', { timeout: 5000 }, 'settings');
  demo.state.onRequest = (_method: string, path: string) => path === '/members/10020' && rote.openPage('about:blank');
  demo.state.wrongMember = statusText === 'Failed';
  await runFromList(await rote.openPopup(), 'Transfer', TRANSFER_INPUTS);
  await expect.poll(getBadgeText, { timeout: 30_000 }).toBe(badge);
  await rote.stopWorker();
  await rote.send({ type: 'cancel-pointing', tabId: -1 });
  expect(await getBadgeText()).toBe(badge);
  await expectUi(getStatus(await rote.openPopup())).toContainText(statusText!);
  await expect.poll(getBadgeText).toBe('');
});
