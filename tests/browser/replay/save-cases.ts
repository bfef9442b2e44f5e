import type { ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Page } from 'playwright-core';
import { clickElement, getButton, pause, typeInto } from '../../conformance/user-actions.ts';
import type { Pages } from '../../support/site.ts';
import { useRecorder } from './support.ts';

/** The state of a test application's server. */
export interface Backend {
  /** False during the recording. */
  changed: boolean;
  /** One entry per write request: `stored VALUE` or `rejected VALUE`. */
  log: string[];
  /** The values stored since the recording or the run began. */
  rows: string[];
  /** Stores `value` and returns true. */
  store(value: string): true;
  /** Logs `value` as rejected and returns false. */
  reject(value: string): false;
  /** Stores `value` unless `changed` is set. Returns true if it was stored. */
  storeUnlessChanged(value: string): boolean;
}

export interface SaveCase {
  name: string;
  pages(backend: Backend): Pages;
  performActions(page: Page): Promise<unknown>;
  /** A selector that matches once the recorded save has completed. */
  completionSelector: string;
  /** The run's values, keyed by recorded value. */
  inputs: Record<string, string>;
  /** The server's log after the run on the changed application. */
  expectedLog: string[];
}

/** Returns `recordSave`, which records a case and returns the function that replays it on an empty backend. */
export function useSaveRecorder() {
  const recordTask = useRecorder();
  return async function recordSave({ pages, performActions, completionSelector, inputs }: SaveCase) {
    const backend: Backend = {
      changed: false,
      log: [],
      rows: [],
      store(value) {
        backend.rows.push(value);
        backend.log.push(`stored ${value}`);
        return true;
      },
      reject(value) {
        backend.log.push(`rejected ${value}`);
        return false;
      },
      storeUnlessChanged: (value) => (backend.changed ? backend.reject(value) : backend.store(value)),
    };
    const { page, run, mapInputs } = await recordTask(
      () => pages(backend),
      async (recordPage) => {
        await performActions(recordPage);
        await recordPage.locator(completionSelector).first().waitFor({ state: 'attached' });
        await pause(500);
      },
    );
    return async function replaySave({ changed, timeout }: { changed: boolean; timeout: number }) {
      await page.goto('about:blank');
      Object.assign(backend, { changed, log: [], rows: [] });
      const result = await run({ timeout, inputs: mapInputs(inputs) });
      return { ...result, log: backend.log };
    };
  };
}

/** Returns the actions that type `values`, keyed by label, and then click the button named `buttonName`. */
export const fillAndClick = (values: Record<string, string>, buttonName: string) => async (page: Page) => {
  for (const [label, value] of Object.entries(values)) await typeInto(page.getByLabel(label), value);
  await clickElement(getButton(page, buttonName));
};

/** Creates a handler that responds with the JSON that `buildAnswer` returns for the request's body. */
export const createJsonHandler =
  (buildAnswer: (body: string, url: URL) => unknown) => async (url: URL, response: ServerResponse) => {
    const answer = buildAnswer(await text(response.req), url);
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
    return undefined;
  };

/** Creates a handler for a form's POST. `buildAnswer` returns HTML, or a path to redirect to. */
export const createFormHandler =
  (buildAnswer: (fields: Record<string, string>) => string) => async (_: URL, response: ServerResponse) => {
    const answer = buildAnswer(Object.fromEntries(new URLSearchParams(await text(response.req))));
    if (!answer.startsWith('/')) return answer;
    response.writeHead(303, { location: answer }).end();
    return undefined;
  };

export const renderItems = (items: string[]) => items.map((item) => `<li>${item}</li>`).join('');

/** Renders a form with the input `field`. Its button posts the value to `path` and runs `onAnswer` with `answer`. */
export const renderFetchForm = (label: string, buttonName: string, onAnswer: string, path = '/api') => `
  <label>${label} <input id="field"></label> <button onclick="save()">${buttonName}</button>
  <script>async function save() {
    const value = field.value;
    const answer = await (await fetch('${path}', { method: 'POST', body: value })).json();
    ${onAnswer}
  }</script>`;

/** Renders a form that posts the input `value` to `/save`. */
export const renderPostForm = (label: string, buttonName: string, attributes = '') =>
  `<form method="post" action="/save" ${attributes}><label>${label} <input name="value"></label>
    <button>${buttonName}</button></form>`;
