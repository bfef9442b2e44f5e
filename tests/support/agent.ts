import type { ModelRequest, ModelScript } from './model-server.ts';

type ToolCall = { name: string; arguments: unknown };
/** Returns the ref of the first outline line that matches `line`, plus `lineOffset`. */
type RefFinder = (line: string | RegExp, lineOffset?: number) => number;
export type Turn = (findRef: RefFinder, outline: string) => ToolCall | ToolCall[];

export const buildToolCall = (name: string, args: object = {}): ToolCall => ({ name, arguments: args });
const OUTLINE_SEPARATOR = '\n\nOutline:\n';
export const getRequestOutline = (request: ModelRequest) =>
  request.messages.at(-1)?.content?.split(OUTLINE_SEPARATOR)[1] ?? '';
export const getToolResults = (request: ModelRequest | undefined) =>
  (request?.messages ?? [])
    .filter(({ role }) => role === 'tool')
    .map(({ content }) => content?.split(OUTLINE_SEPARATOR)[0]);

/** A mock model that plays `turns` in order, resolving refs in each request's outline, then calls `give_up`. */
export const createAgentScript =
  (...turns: Turn[]): ModelScript =>
  (request) => {
    const outline = getRequestOutline(request);
    const findRef: RefFinder = (pattern, lineOffset = 0) => {
      const lines = outline.split('\n');
      const line = lines.find((text) => (typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text)));
      if (!line) throw new Error(`no ${pattern} in the outline`);
      return Number(/\[(\d+)\]/.exec(line)?.[1]) + lineOffset;
    };
    const turn = turns[request.messages.filter(({ role }) => role === 'assistant').length];
    return {
      toolCalls: [turn ? turn(findRef, outline) : buildToolCall('give_up', { reason: 'Nothing else to try.' })].flat(),
    };
  };

/** Turns for the demo app. */
export const findMemberTurn: Turn = (findRef) => [
  buildToolCall('click', { ref: findRef('textbox "Member number"') }),
  buildToolCall('fill', { ref: findRef('textbox "Member number"'), input: 'member' }),
  buildToolCall('press', { ref: findRef('textbox "Member number"'), key: 'Enter' }),
];

export const readBalanceTurn: Turn = (findRef) => [
  buildToolCall('read', { ref: findRef('"Savings balance"', 1), name: 'balance', type: 'money' }),
  buildToolCall('finish', {
    name: 'Read a balance',
    checks: [{ kind: 'text', text: '{member}', ref: findRef('"Member number"', 1) }],
  }),
];
