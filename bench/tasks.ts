/** The side-by-side tasks. Each is a list of operations that every tool executes through its own API. */
import { expect } from 'vitest';
import { startDemo } from '../demo/server.js';
import { serveSite } from '../tests/support/site.ts';
import { startTiddlyWiki } from '../tests/support/tiddlywiki.ts';
import { todoApp } from './todo-app.ts';

/**
 * CSS locators are Playwright's fastest. `waitFor` waits for the element that a test asserts. `responseUrlPart`
 * also waits for the response to a request whose URL contains it, as Rote waits for the requests that it recorded.
 */
export type Operation = { css: string; frame?: string; navigates?: boolean; responseUrlPart?: string } & (
  | { do: 'click' | 'check' | 'waitFor' }
  | { do: 'fill' | 'select'; value: string }
);

export interface Task {
  name: string;
  /** `round` makes the values differ from run to run. Round 0 is the recorded one. */
  operations(round: number): Operation[];
  start(): Promise<{ url: string; verify(round: number): Promise<void> | void; close(): unknown }>;
}

const generateItems = <Item>(count: number, createItem: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => createItem(index));

async function serveLoggingPage(html: string, getExpectedLog: (round: number) => string) {
  const site = await serveSite(() => html);
  return { ...site, verify: (round: number) => expect(site.log.splice(0)).toEqual([getExpectedLog(round)]) };
}

export const createClickTask = (filler = ''): Task => ({
  name: '100 clicks',
  operations: () => generateItems(100, (n) => ({ do: 'click', css: `#b${n}` })),
  start: () =>
    serveLoggingPage(
      `<main>${generateItems(100, (n) => `<button id="b${n}" onclick="hit(${n})">Item ${n}</button>`).join(' ')}</main><p id="count">0</p>${filler}
      <script>const hits = []; function hit(n) { count.textContent = hits.push(n); if (hits.length === 100) log(hits) }</script>`,
      () => generateItems(100, String).join(),
    ),
});

const SIZES = ['Small', 'Medium', 'Large'];
const getTextValue = (round: number, n: number) => `Entry ${n} of run ${round}`;
const getSizeValue = (round: number, n: number) => SIZES[1 + ((round + n) % 2)]!;

const formTask: Task = {
  name: 'A 40-step form',
  operations: (round) => [
    ...generateItems(8, (n): Operation[] => [
      { do: 'fill', css: `#name${n}`, value: getTextValue(round, n) },
      { do: 'fill', css: `#note${n}`, value: getTextValue(round, n + 10) },
      { do: 'select', css: `#size${n}`, value: getSizeValue(round, n) },
      { do: 'check', css: `#wrap${n}` },
      { do: 'click', css: `#add${n}` },
    ]).flat(),
  ],
  start: () =>
    serveLoggingPage(
      `<form id="order">${generateItems(
        8,
        (n) => `<fieldset><legend>Parcel ${n + 1}</legend><label>Name <input id="name${n}" name="name"></label>
        <label>Note <input id="note${n}" name="note"></label><label>Size <select id="size${n}" name="size">${SIZES.map((size) => `<option>${size}`).join('')}</select></label>
        <label><input id="wrap${n}" name="wrap" type="checkbox"> Wrap</label> <button id="add${n}" type="button" onclick="add()">Add</button></fieldset>`,
      ).join('')}</form>
      <script>let added = 0; function add() { if (++added === 8) log([...new FormData(order).values()]) }</script>`,
      (round) =>
        generateItems(8, (n) => [
          getTextValue(round, n),
          getTextValue(round, n + 10),
          getSizeValue(round, n),
          'on',
        ]).join(),
    ),
};

const todoTask: Task = {
  name: 'A to-do list in Preact',
  operations: (round) => [
    ...generateItems(8, (n): Operation[] => [
      { do: 'fill', css: 'form input', value: getTextValue(round, n) },
      { do: 'click', css: 'form button' },
    ]).flat(),
    ...generateItems(8, (n): Operation => ({ do: 'check', css: `li:nth-child(${n + 1}) input` })),
    ...generateItems(4, (n): Operation => ({ do: 'click', css: `li:nth-child(${n + 1}) button` })),
    { do: 'click', css: '#send' },
  ],
  start: () =>
    serveLoggingPage(todoApp, (round) => generateItems(4, (n) => `${getTextValue(round, 2 * n + 1)} done`).join()),
};

const createWikiTask = (animated: boolean): Task => ({
  name: `A note in TiddlyWiki${animated ? '' : ', its animations off'}`,
  operations: (round) => [
    { do: 'click', css: '.tc-page-controls button:has(.tc-image-new-button)' },
    { do: 'fill', css: 'input.tc-titlebar', value: `Note ${round}` },
    { do: 'fill', frame: 'iframe.tc-edit-texteditor-body', css: 'textarea', value: `Written in run ${round}` },
    { do: 'click', css: '.tc-tiddler-edit-frame button:has(.tc-image-done-button)' },
    { do: 'waitFor', css: `.tc-tiddler-view-frame[data-tiddler-title="Note ${round}"]`, responseUrlPart: '/bags/' },
  ],
  async start() {
    const server = await startTiddlyWiki();
    if (!animated) {
      await fetch(
        new URL(`/recipes/default/tiddlers/${encodeURIComponent('$:/config/AnimationDuration')}`, server.url),
        {
          method: 'PUT',
          headers: { 'x-requested-with': 'TiddlyWiki' },
          body: '{"text":"0"}',
        },
      );
    }
    return {
      ...server,
      verify: (round) =>
        expect.poll(async () => (await server.readNotes())[`Note ${round}`]).toBe(`Written in run ${round}`),
    };
  },
});

const transferTask: Task = {
  name: 'A transfer in the demo',
  operations: (round) => [
    { do: 'fill', css: 'main input', value: String(10003 + round) },
    { do: 'click', css: 'main button.primary', navigates: true },
    { do: 'click', css: 'a[href$="/transfer"]', navigates: true },
    { do: 'select', css: 'main select', value: 'Checking' },
    { do: 'fill', css: '[name=amount]', value: `${21 + round}.50` },
    { do: 'fill', css: '[name=memo]', value: `Memo of run ${round}` },
    { do: 'click', css: 'main button.primary', navigates: true },
    { do: 'waitFor', css: 'main .success' },
  ],
  async start() {
    const demo = await startDemo();
    const verify = (round: number) =>
      expect(demo.state.transfers.splice(0)).toMatchObject([
        { cents: 2150 + 100 * round, memo: `Memo of run ${round}` },
      ]);
    return { url: `${demo.url}/members`, verify, close: demo.close };
  },
};

export const tasks = [createClickTask(), formTask, todoTask, createWikiTask(true), createWikiTask(false), transferTask];
