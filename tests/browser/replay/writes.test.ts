import { describe, expect, test } from 'vitest';
import { setActionValue } from '../../../src/capability/edit.ts';
import { renameVariable, unbindInput } from '../../../src/capability/edit-inputs.ts';
import { validateCapability } from '../../../src/capability/validate.ts';
import { clickElement, getButton, pause, typeInto } from '../../conformance/user-actions.ts';
import { createWriteHandler, POST_TRANSFER, renderTransferForm, sendTransfer } from '../../support/transfer-form.ts';
import { useRecorder } from './support.ts';

const recordTask = useRecorder();
const inputs = { member: '10150', amount: '250' };
const MISMATCH = /POST \S+ was not sent: its .+ held "10151", and this run's value is "10150"/;

/** Records a transfer. `state.isMixedUp` then makes the page send another member, and `state.script` replaces `script`. */
async function recordTransfer(
  script,
  { isFramed = false, waitMs = 200, getRoutes = (_changed, _received) => ({}) } = {},
) {
  const received: string[] = [];
  const state = { isMixedUp: false, script };
  const handler = createWriteHandler(received);
  const task = await recordTask(
    ({ crossSiteOrigin, changed }) => ({
      '/': `<iframe src="${crossSiteOrigin}/form" width="600"></iframe>`,
      [isFramed ? '/form' : '/']: renderTransferForm(state.script, state.isMixedUp),
      ...Object.fromEntries(['', '/10064', '/10150', '/10151'].map((suffix) => [`/transfer${suffix}`, handler])),
      ...getRoutes(changed, received),
    }),
    (page) => sendTransfer(isFramed ? page.frameLocator('iframe') : page, waitMs),
  );
  received.length = 0;
  return { ...task, received, state };
}

describe('write guard', () => {
  test.for([
    ['a form', '', {}],
    ['a JSON body', POST_TRANSFER, {}],
    ['a path', `post('/transfer/' + member, { amount })`, {}],
    ['a query', `post('/transfer?member=' + member, { amount })`, {}],
    [
      'a multipart XHR with a file',
      `const data = new FormData(form); data.append('file', new Blob([new Uint8Array([255, 0])]));
       const request = new XMLHttpRequest(); request.open('POST', '/transfer'); request.send(data)`,
      {},
    ],
    [
      'a multipart form with a file',
      `const transfer = new DataTransfer(); transfer.items.add(new File([new Uint8Array([255, 0])], 'a.bin'));
       form.append(Object.assign(document.createElement('input'), { type: 'file', name: 'file', files: transfer.files }));
       form.enctype = 'multipart/form-data'; form.submit()`,
      {},
    ],
    ['a late write', `setTimeout(() => ${POST_TRANSFER}, 700)`, { waitMs: 1000 }],
    ['a fetch in a cross-site frame', POST_TRANSFER, { isFramed: true }],
    ['a form in a cross-site frame', '', { isFramed: true }],
  ] as const)('%s is sent with the right member, and never with another', async ([, script, options]) => {
    const { expectSuccess, expectFailure, received, state, page } = await recordTransfer(script, options);
    await expectSuccess({ inputs });
    expect(received.splice(0)).toEqual([expect.stringContaining('10150')]);
    state.isMixedUp = true;
    await page.goto('about:blank');
    const { checkpoint } = await expectFailure(MISMATCH, { inputs });
    expect([received, checkpoint?.sent, checkpoint?.submitted]).toEqual([[], false, false]);
  });

  test("it works beside the caller's own route, and releases the page after the run", async () => {
    const { expectSuccess, expectFailure, received, state, page } = await recordTransfer(POST_TRANSFER);
    await page.route('**/transfer', (route) => route.continue());
    await expectSuccess({ inputs });
    state.isMixedUp = true;
    await page.reload();
    await expectFailure(MISMATCH, { inputs });
    await page.evaluate(`post('/transfer', { transfer: { member: 7 } })`);
    expect(received).toEqual([expect.stringContaining('10150'), expect.stringContaining(':7}')]);
  });

  test('a request that is in flight when the run is aborted completes', async () => {
    const { run, page, received } = await recordTransfer(`window.sending = ${POST_TRANSFER}`);
    const controller = new AbortController();
    page.on('request', (request) => request.method() === 'POST' && controller.abort());
    expect((await run({ inputs, signal: controller.signal })).code).toBe('ABORTED');
    expect([await page.evaluate('sending'), received.length]).toEqual([{ ok: true }, 1]);
  });

  test('a page that retries after a network error does not send the write after the run', async () => {
    const send = `fetch('/transfer', { method: 'POST', body: member })`;
    const { expectFailure, received, state } = await recordTransfer(
      `${send}.catch(() => setTimeout(() => ${send}, 700))`,
    );
    state.isMixedUp = true;
    await expectFailure(MISMATCH, { inputs });
    await pause(900);
    expect(received).toEqual([]);
  });

  test('a coincidence, another format and a renamed field are sent', async () => {
    const { expectSuccess, received, state, page } = await recordTransfer(
      `post('/transfer?limit=100', { member, amount })`,
    );
    await expectSuccess({ inputs });
    state.script = `post('/transfer?limit=100', { memberId: 'm' + member, amount: Number(amount).toFixed(2) })`;
    await page.reload();
    await expectSuccess({ inputs });
    expect(received).toHaveLength(2);
  });

  test('an endpoint that also takes other data in the field is not guarded there', async () => {
    const script = `post('/transfer', { id: member }).then(() => post('/transfer', { id: 'audit-' + Date.now() }))`;
    const { expectSuccess, received } = await recordTransfer(script);
    await expectSuccess({ inputs });
    expect(received).toHaveLength(2);
  });

  test('an autosave of a form that is partly filled is sent', async () => {
    const received: string[] = [];
    const { expectSuccess } = await recordTask(
      ({ changed }) => ({
        '/': `${renderTransferForm(POST_TRANSFER)}<script>let timer; form.oninput = () => {
          const save = () => post('/draft', { member: memberField.value, amount: form.amount.value });
          clearTimeout(timer);
          if (${changed}) save(); else timer = setTimeout(save, 50);
        };</script>`,
        '/draft': createWriteHandler([]),
        '/transfer': createWriteHandler(received),
      }),
      sendTransfer,
    );
    await expectSuccess({ inputs });
    expect(received.at(-1)).toContain('10150');
  });

  test('a guarded field follows a renamed input, and goes with an input that is no longer entered', async () => {
    const { capability, expectFailure, expectSuccess, state, received, page } = await recordTransfer(POST_TRANSFER);
    const listFields = ({ steps }) =>
      steps.flatMap(({ actions }) => actions.flatMap(({ effects }) => effects?.requests?.[0].fields ?? []));
    const amountField = { path: 'body.transfer.amount', value: [{ input: 'amount' }] };
    expect(listFields(unbindInput(capability, 'member'))).toEqual([amountField]);
    const edited = validateCapability(
      setActionValue(capability, { nodeId: capability.steps[0]!.id, actionIndex: 0 }, '10099'),
    );
    expect([listFields(edited), edited.inputs.length]).toEqual([[amountField], 1]);
    await expectSuccess({}, edited);
    state.isMixedUp = true;
    await page.reload();
    await expectFailure(
      MISMATCH,
      { inputs: { account: '10150' } },
      renameVariable(capability, 'inputs', 'member', 'account'),
    );
    expect(received).toEqual([expect.stringContaining('10099')]);
  });
});

describe('response signature', () => {
  const recordResponses = (script, getRecorded, getReplayed, status = 200) =>
    recordTransfer(script, {
      getRoutes: (changed, received) => ({
        '/transfer': createWriteHandler(received, changed ? getReplayed : getRecorded, changed ? status : 200),
      }),
    });
  const GRAPHQL_ERROR = { data: null, errors: [{ message: 'Konto ist gesperrt' }] };

  test.for([
    [
      { ok: true },
      { ok: false, why: 'Limit reached' },
      200,
      /refused by the server \("ok" is false\): "Limit reached"/,
    ],
    [{ data: { id: 1 } }, GRAPHQL_ERROR, 200, /Konto ist gesperrt/],
    [{ id: 1 }, { amount: ['is too high'] }, 422, /was answered with 422: "is too high"/],
  ] as const)('%j, and now %j, fails the run with the reason', async ([recorded, replayed, status, message]) => {
    const { expectFailure } = await recordResponses(
      POST_TRANSFER,
      () => recorded,
      () => replayed,
      status,
    );
    await expectFailure(message, { inputs });
  });

  test('a changed API on an equal page is a success', async () => {
    const { expectSuccess } = await recordResponses(
      POST_TRANSFER,
      () => ({ data: { id: 1 } }),
      () => ({ transfer: { id: 2 } }),
    );
    await expectSuccess({ inputs });
  });

  test('a refused mutation fails the run, although a query to the same endpoint follows', async () => {
    const list = { data: { list: [1] } };
    const { expectFailure } = await recordResponses(
      `${POST_TRANSFER}.then(() => post('/transfer', { query: 'list' }))`,
      (body) => (body.includes('list') ? list : { data: { add: { id: 1 } } }),
      (body) => (body.includes('list') ? list : GRAPHQL_ERROR),
    );
    await expectFailure(/Konto ist gesperrt/, { inputs });
  });

  test("a refusal that the page's retry makes up for is a success", async () => {
    const responses = [GRAPHQL_ERROR, { data: { id: 2 } }];
    const script = `${POST_TRANSFER}.then(({ errors }) => errors && ${POST_TRANSFER})`;
    const { expectSuccess } = await recordResponses(
      script,
      () => ({ data: { id: 1 } }),
      () => responses.shift(),
    );
    await expectSuccess({ inputs });
  });

  test.for([302, 307])(
    'a fetch that is now redirected with %i to a page fails the run, and to an API does not',
    async (status) => {
      let location = '/entrar';
      const { expectFailure, expectSuccess } = await recordTransfer(POST_TRANSFER, {
        getRoutes: (changed, received) => ({
          ...(changed && { '/transfer': (_, response) => void response.writeHead(status, { location }).end() }),
          '/entrar': '<h1>Entrar</h1>',
          '/v2/transfer': createWriteHandler(received),
        }),
      });
      const requests: unknown[] = [];
      const onEvent = (event) => event.type === 'effects-observed' && requests.push(...event.requests);
      await expectFailure(/POST \/transfer was redirected to \/entrar/, { inputs, onEvent });
      expect(requests).toContainEqual(expect.objectContaining({ path: '/transfer', redirectedTo: '/entrar' }));
      location = '/v2/transfer';
      await expectSuccess({ inputs });
    },
  );

  test('no value of a request or a response is stored, and a quoted secret is masked', async () => {
    const { capability, expectFailure } = await recordTask(
      ({ changed }) => ({
        '/': `<label>Password <input type="password" id="field"></label><button onclick="fetch('/save', { method: 'POST',
          body: JSON.stringify({ password: field.value, token: 'marker-token', [field.value]: 1 }) }).then((reply) => reply.json())">Save</button>`,
        '/save': createWriteHandler([], (body) => {
          const { password } = JSON.parse(body);
          return changed
            ? { ok: false, why: `${password} is too weak` }
            : { ok: true, key: 'marker-key', [password]: 1 };
        }),
      }),
      async (page) => {
        await typeInto(page.getByLabel('Password'), 'marker-password');
        await clickElement(getButton(page, 'Save'));
      },
    );
    expect(JSON.stringify(capability)).toContain('"$.ok":true');
    expect(JSON.stringify(capability)).not.toContain('marker');
    await expectFailure(/"••• is too weak"/, { inputs: { password: 'second-password' } });
  });
});
