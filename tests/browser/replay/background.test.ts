import { expect, test } from 'vitest';
import { clickElement, getButton, pause } from '../../conformance/user-actions.ts';
import { createDelayedHandler, useRecorder } from './support.ts';

const recorded = useRecorder();
const renderButton = (script: string) => `<button onclick="${script}">Save</button>`;
const post = (url: string) => `fetch('${url}', { method: 'POST', mode: 'no-cors' });`;
const neverRespond = () => undefined;
async function clickSave(page) {
  await pause(300);
  await clickElement(getButton(page, 'Save'));
  await pause(300);
}

test.each(['/api/payments/collect', '/api/time-tracking/entries', '/envelope/send'])(
  'a failed write to %s on the own site fails the run',
  async (path) => {
    const { expectFailure } = await recorded(
      ({ changed }) => ({ '/': renderButton(post(path)), [path]: createDelayedHandler(20, '', changed ? 500 : 200) }),
      clickSave,
    );
    await expectFailure(['REQUEST_FAILED', new RegExp(`POST ${path} .*500`)]);
  },
);

test("a cross-site frame's write to its own origin is not background", async () => {
  const { expectFailure } = await recorded(
    ({ changed, crossSiteOrigin }) => ({
      '/': `<iframe src="${crossSiteOrigin}/inner"></iframe>`,
      '/inner': renderButton(post('/collect')),
      '/collect': createDelayedHandler(20, '', changed ? 402 : 200),
    }),
    (page) => clickSave(page.frameLocator('iframe')),
  );
  await expectFailure(['REQUEST_FAILED', /POST \/collect .*402/], { timeout: 8000 });
});

test.each([
  ['fails', createDelayedHandler(0, '', 500)],
  ['is never answered', neverRespond],
])('background traffic that %s is no part of the step', async (_, respond) => {
  const { expectSuccess, capability } = await recorded(
    ({ changed, crossSiteOrigin }) => ({
      '/': `${renderButton(
        `${post('/save')}${post(`${crossSiteOrigin}/collect`)}navigator.sendBeacon('/beacon');fetch('/ping');sendHeartbeat()`,
      )}<script>function sendHeartbeat() { ${post('/heartbeat')} } ${changed ? '' : 'setInterval(sendHeartbeat, 100)'}</script>`,
      '/save': '',
      ...Object.fromEntries(
        ['/collect', '/beacon', '/ping', '/heartbeat'].map((path) => [path, changed ? respond : '']),
      ),
    }),
    clickSave,
  );
  expect(capability.steps[0].actions[0].effects.requests).toMatchObject([{ method: 'POST', path: '/save' }]);
  await expectSuccess();
});

test('analytics that the recording did not see do not count as the recorded save', async () => {
  const { expectFailure } = await recorded(
    ({ changed }) => ({ '/': renderButton(post(changed ? '/analytics' : '/save')), '/save': '', '/analytics': '' }),
    clickSave,
  );
  await expectFailure(['EFFECT_MISSING', 'POST /save']);
});
