import { hasTrait } from '../../capability/action-traits.ts';
import type { Action, Dialog } from '../../capability/schema.ts';
import { getActionTargets } from '../../capability/walk.ts';
import { getRecordedDelayMs } from '../../replay/wait-policy.ts';
import { getRequestKey, isWrite } from '../../util/url-patterns.ts';
import { buildCall, buildObjectLiteral, toStringLiteral } from './code.ts';
import { buildResultAssertions } from './evidence.ts';
import { buildVisibleTextLocator } from './locators.ts';
import type { ScriptContext } from './script.ts';

const URL_UPDATE_TIMEOUT_MS = 5000;
/** The time that a postponed write may take beyond its recorded delay. */
const DEFERRED_WRITE_TIMEOUT_MS = 10_000;

function buildDialogLiteral({ type, message, accept, answer }: Dialog, script: ScriptContext): string {
  return buildObjectLiteral({
    message: type === 'beforeunload' ? '/^$/' : script.buildDialogPattern(message, type === 'alert'),
    accept: String(accept),
    answer: answer !== undefined && script.buildTextExpression(answer),
  });
}

function shouldAwaitRequest(
  request: { method: string; late?: boolean; delayMs?: number },
  action: Action,
  next: Action | undefined,
): boolean {
  // A late write during typing is a timer-driven autosave.
  if (isWrite(request)) return !request.late || request.delayMs !== undefined || !next || hasTrait(action, 'activates');
  // Locators auto-wait, but a read or a key press would run against stale content.
  return !request.late && (!next || 'output' in next || 'key' in next);
}

/** Surrounds `lines` with code that listens for the action's effects and then awaits them. */
export function wrapWithEffectWaits(
  action: Action,
  lines: string[],
  next: Action | undefined,
  script: ScriptContext,
): string[] {
  const { navigation, requests = [], confirmation, dialogs = [], opensTab, download } = action.effects ?? {};
  const page = script.getPageVariable(action.tab);
  const inFrame = getActionTargets(action).some((target) => target.frames?.length || target.frameIndex);
  const before: string[] = [];
  const after: string[] = [];
  /** Postponed writes are awaited last, because the message that offers to undo them has gone by then. */
  const last: string[] = [];
  const maxDelayMs = getRecordedDelayMs(action.effects);
  const slowOptions = maxDelayMs ? `{ timeout: ${maxDelayMs + DEFERRED_WRITE_TIMEOUT_MS} }` : '';
  function addWait(
    stem: string,
    listenerCode: string,
    buildAwait: (name: string) => string,
    awaits: string[] = after,
  ): void {
    const name = script.allocateVariable(stem);
    before.push(`const ${name} = ${listenerCode};`);
    awaits.push(`${buildAwait(name)};`);
  }

  if (dialogs.length) {
    const expected = dialogs.map((dialog) => buildDialogLiteral(dialog, script));
    addWait('answered', buildCall(script.useHelper('answerDialogs'), page, ...expected), (name) => `await ${name}()`);
  }
  if (opensTab) {
    const tab = `tab${++script.openedTabCount}`;
    script.declareVariable(tab, 'Page');
    addWait('opened', `page.context().waitForEvent('page')`, (name) => `${tab} = await ${name}`);
  }
  if (download) {
    addWait(
      'download',
      `${page}.waitForEvent('download')`,
      (name) => `await ${script.useHelper('saveDownload')}(${name})`,
    );
  }
  const actionRequests = requests.filter(
    (request) => !(next && request.late && script.backgroundRequests.has(getRequestKey(request))),
  );
  for (const { method, path, delayMs } of actionRequests.filter((request) =>
    shouldAwaitRequest(request, action, next),
  )) {
    const listenerCode = buildCall(
      script.useHelper('waitForResponse'),
      page,
      toStringLiteral(method),
      toStringLiteral(path),
      ...(delayMs ? [slowOptions] : []),
    );
    addWait(
      method === 'GET' ? 'loaded' : 'saved',
      listenerCode,
      (name) => `await ${script.useHelper('expectSuccess')}(${name})`,
      delayMs ? last : after,
    );
  }
  if (navigation && !hasTrait(action, 'navigates')) {
    const urlPredicate = `${script.useHelper('hasPath')}(${toStringLiteral(navigation.path)})`;
    if (inFrame || navigation.stays) {
      const listenerCode = `${page}.waitForEvent('framenavigated', (frame) => ${urlPredicate}(new URL(frame.url())))`;
      addWait('navigated', listenerCode, (name) => `await (await ${name}).waitForLoadState()`);
    } else if (next && requests.filter((request) => isWrite(request) && !request.late).length > 1) {
      // The later writes show that the first was accepted, and an app may update its URL only when it is idle.
      after.push(`await ${page}.waitForURL(${urlPredicate}, { timeout: ${URL_UPDATE_TIMEOUT_MS} }).catch(() => {});`);
    } else after.push(`await ${page}.waitForURL(${urlPredicate});`);
  }
  if (confirmation !== undefined) {
    const message = script.buildMessagePattern(confirmation);
    after.push(
      inFrame
        ? `await expect.poll(() => ${script.useHelper('isTextInAnyFrame')}(${page}, ${message})${slowOptions && `, ${slowOptions}`}).toBe(true);`
        : `await expect(${buildVisibleTextLocator(page, message)}.first()).toBeVisible(${slowOptions});`,
    );
  }
  const extendTimeout = maxDelayMs
    ? [`if (test.info().timeout) test.setTimeout(test.info().timeout + ${maxDelayMs});`]
    : [];
  return [...extendTimeout, ...before, ...lines, ...after, ...last, ...buildResultAssertions(action, script)];
}
