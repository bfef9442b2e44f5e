import { expect, test } from 'vitest';
import { UsageError } from '../../../src/node/index.ts';
import { LOG_ON_SUBMIT } from '../../conformance/flow.ts';
import { clickElement, getButton, typeInto } from '../../conformance/user-actions.ts';
import { useRecorder } from './support.ts';

const recordTask = useRecorder();
const renderLoggingButton = (name: string) => `<button onclick="log(textContent)">${name}</button>`;

test('invalid inputs throw before any navigation', async () => {
  const { run, page } = await recordTask(
    () => '<input aria-label="Count" type="number"><input aria-label="Password" type="password">',
    async (page) => {
      await typeInto(page.getByLabel('Count'), '3');
      await typeInto(page.getByLabel('Password'), 'marker');
    },
  );
  const thrown = await run({ inputs: { count: 'three', cuont: '3' } }).catch((error) => error);
  expect(thrown).toBeInstanceOf(UsageError);
  expect(thrown.message).toMatch(/no input "cuont".*"three" is not a number.*"password" needs a value/);
  expect(page.url()).toBe('about:blank');
});

test('a run is restricted to its origins, and types a secret only on its recorded origin', async () => {
  const loginForm = `<form ${LOG_ON_SUBMIT}><input name="word" aria-label="Password" type="password"></form>`;
  const { expectFailure, expectSuccess, site } = await recordTask(
    ({ changed, crossSiteOrigin }) => ({
      '/': `<a href="${changed ? crossSiteOrigin : ''}/login">Sign in</a>`,
      '/login': loginForm,
    }),
    async (page) => {
      await clickElement(page.getByRole('link'));
      await typeInto(page.getByLabel('Password'), 'marker\n');
    },
  );
  const inputs = { password: 'marker' };
  await expectFailure(/localhost:\d+ is not one of this capability's sites/, { inputs });
  await expectFailure(/the secret "password" belongs to http:\/\/127/, {
    inputs,
    allowOrigins: [site.state.crossSiteOrigin],
  });
  expect(site.log).toEqual([]);
  await expectSuccess({ inputs, baseUrl: site.state.crossSiteOrigin });
  expect(site.log).toEqual(['marker']);
});

test('an absent optional step is skipped, and approval is requested once', async () => {
  const { run, expectSuccess, capability, site } = await recordTask(
    ({ changed }) => `${changed ? '' : renderLoggingButton('Accept cookies')}<p>${renderLoggingButton('Pay')}`,
    async (page) => {
      await clickElement(getButton(page, 'Accept cookies'));
      await clickElement(getButton(page, 'Pay'));
    },
  );
  capability.steps[0]!.optional = true;
  capability.steps[1]!.approval = true;
  const { need, checkpoint } = await run({ timeout: 600_000 });
  expect([need, site.log]).toEqual(['approval', []]);
  const { steps } = await expectSuccess({ resume: { checkpoint: checkpoint!, answer: { kind: 'approve' } } });
  expect([steps.map(({ status }) => status), site.log]).toEqual([['skipped', 'success'], ['Pay']]);
});

test('a partly completed step resumes from the failed action', async () => {
  const { expectFailure, expectSuccess, page, site } = await recordTask(
    ({
      changed,
    }) => `<button role="combobox" aria-label="Plan" onclick="log('opened'); plans.hidden = false">Choose</button>
    <ul id="plans" role="listbox" hidden><li role="option" aria-disabled="${changed}" onclick="log(textContent)">Gold</li></ul>`,
    async (page) => {
      await clickElement(page.getByRole('combobox'));
      await clickElement(page.getByRole('option'));
    },
  );
  const { steps, checkpoint } = await expectFailure(/Step 1 \(action 2 of 2\).*disabled/);
  expect(steps[0]).toMatchObject({ status: 'failed', actionsDone: 1 });
  await page.getByRole('option').evaluate((option) => option.removeAttribute('aria-disabled'));
  await expectSuccess({ resume: { checkpoint: checkpoint! } });
  expect(site.log).toEqual(['opened', 'Gold']);
});

test('a click that may have been delivered is not repeated on resume', async () => {
  const { expectFailure, expectSuccess, site } = await recordTask(
    ({ changed }) =>
      `<p id="note" role="status"></p><button onclick="log('sent'); note.textContent = '${changed ? '' : 'Message sent'}'">Send</button>`,
    (page) => clickElement(getButton(page, 'Send')),
  );
  const first = await expectFailure(/has not confirmed/);
  const { need, checkpoint } = await expectFailure(/may already have happened/, {
    resume: { checkpoint: first.checkpoint! },
  });
  await expectSuccess({ resume: { checkpoint: checkpoint!, answer: { kind: 'skip' } } });
  expect([need, site.log]).toEqual(['unsure', ['sent']]);
});

test('a missing one-time code is entered by the user before resuming', async () => {
  const { expectFailure, expectSuccess, page, site } = await recordTask(
    () => ({
      '/': `<form action="/home" method="post"><input aria-label="Verification code"><button>Verify</button></form>`,
      '/home': renderLoggingButton('Start'),
    }),
    async (page) => {
      await typeInto(page.getByRole('textbox'), '123456');
      await clickElement(getButton(page, 'Verify'));
      await clickElement(getButton(page, 'Start'));
    },
  );
  const { need, checkpoint } = await expectFailure(/one-time code/);
  await typeInto(page.getByRole('textbox'), '654321\n');
  await page.waitForURL('**/home');
  const { steps } = await expectSuccess({ resume: { checkpoint: checkpoint! } });
  expect([need, steps.map(({ status }) => status), site.log]).toEqual([
    'code',
    ['skipped', 'skipped', 'success'],
    ['Start'],
  ]);
});

test('user keystrokes are not interleaved with those of an action', async () => {
  const { capability, expectSuccess, site, page } = await recordTask(
    () =>
      `<form onsubmit="log(this.memo.value); return false"><label>Memo <input name="memo" oninput="console.log(value)"></label><button>Send</button></form>`,
    async (page) => {
      await typeInto(page.getByLabel('Memo'), 'Rent');
      await page.keyboard.press('Enter');
    },
  );
  await page.goto(site.url);
  const memo = 'Books and more books '.repeat(15).trim();
  const withKeyEvents = structuredClone(capability);
  Object.assign(withKeyEvents.steps[0]!.actions[0]!, { keys: true });
  const running = expectSuccess({ inputs: { memo } }, withKeyEvents);
  await page.waitForEvent('console');
  for (const key of ['x', 'Enter', 'z']) await page.keyboard.press(key);
  await running;
  expect(site.log).toEqual([memo]);
});
