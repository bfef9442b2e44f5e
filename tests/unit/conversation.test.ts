import { afterAll, beforeEach, expect, test } from 'vitest';
import { Conversation } from '../../src/discover/conversation.ts';
import { createEmptyUsage, resolveModelName } from '../../src/model/client.ts';
import { serveModel } from '../support/model-server.ts';

const server = await serveModel();
const { signal } = new AbortController();
const createConversation = () =>
  new Conversation({ baseURL: server.baseURL }, 'some-model', 'The goal', createEmptyUsage());
const buildResponse = (message: object) => ({ body: JSON.stringify({ choices: [{ message }] }) });
const lookResponse = { toolCalls: [{ name: 'look', arguments: {} }] };

async function runTurns(count: number) {
  const conversation = createConversation();
  const calls = [];
  for (let turn = 0; turn < count; turn++) {
    for (const call of await conversation.requestToolCalls(`page ${turn}`, signal)) {
      calls.push(call);
      conversation.addToolResult(call, 'Done.');
    }
  }
  return calls;
}

beforeEach(() => {
  server.requests.length = 0;
});
afterAll(() => server.close());

test('alternates assistant and other messages, and sends only the latest outline', async () => {
  server.script = (_, index) => (index === 1 ? '' : lookResponse);
  await runTurns(4);
  const { messages, raw } = server.requests[3]!;
  expect(messages.map(({ role }) => role).join(' ')).toBe('system user assistant tool assistant user assistant tool');
  expect(messages[4]!.content).not.toBe('');
  expect(raw.match(/page \d/g)).toEqual(['page 3']);
});

test('echoes reasoning and signature fields to the server, and omits unsupported fields', async () => {
  const call = { id: 'a', type: 'function', function: { name: 'look', arguments: '{}' }, extra_content: { sign: 'x' } };
  const preservedFields = {
    role: 'assistant',
    content: '',
    reasoning_content: 'Hm.',
    reasoning_details: [{}],
    tool_calls: [call],
  };
  server.script = () => buildResponse({ ...preservedFields, refusal: null, annotations: [] });
  await runTurns(2);
  expect(server.requests[1]!.messages[2]).toEqual(preservedFields);
});

test.each([
  [{ ref: 3, intent: null }, { ref: 3 }, '{"ref":3}'],
  ['', {}, '{}'],
  [undefined, {}, '{}'],
  ['{"ref":', undefined, '{}'],
])(
  'accepts a tool call with no id or type and the arguments %j, and normalizes it',
  async (rawArguments, parsedArguments, sentArguments) => {
    server.script = () => buildResponse({ tool_calls: [{ function: { name: 'click', arguments: rawArguments } }] });
    const [call] = await runTurns(2);
    expect(call).toEqual({ id: expect.stringMatching(/./), name: 'click', arguments: parsedArguments });
    expect(server.requests[1]!.messages.slice(2)).toMatchObject([
      { tool_calls: [{ id: call!.id, type: 'function', function: { arguments: sentArguments } }] },
      { tool_call_id: call!.id },
    ]);
  },
);

const REASONING_UNSUPPORTED_RESPONSE = {
  status: 400,
  message: "Function tools with reasoning_effort are not supported. Set it to 'none'.",
};

test('disables reasoning for all later requests if the model rejects tools with reasoning', async () => {
  server.script = ({ raw }) =>
    JSON.parse(raw).reasoning_effort === 'none' ? lookResponse : REASONING_UNSUPPORTED_RESPONSE;
  expect(await runTurns(2)).toHaveLength(2);
  expect(server.requests.map(({ raw }) => JSON.parse(raw).reasoning_effort)).toEqual([undefined, 'none', 'none']);
});

test('sends tools to the default model with reasoning off in the first request', async () => {
  server.script = ({ raw }) =>
    JSON.parse(raw).reasoning_effort === 'none' ? lookResponse : REASONING_UNSUPPORTED_RESPONSE;
  const conversation = new Conversation(
    { baseURL: server.baseURL },
    resolveModelName({}),
    'The goal',
    createEmptyUsage(),
  );
  expect(await conversation.requestToolCalls('page', signal)).toHaveLength(1);
  expect(server.requests).toHaveLength(1);
});

test("reports the server's error if the retry without reasoning also fails", async () => {
  server.script = () => REASONING_UNSUPPORTED_RESPONSE;
  await expect(runTurns(1)).rejects.toThrow(/rejected the request.*reasoning_effort/);
  expect(server.requests).toHaveLength(2);
});
