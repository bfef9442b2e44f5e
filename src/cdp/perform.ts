/** Executes one command, and checks whether it reached its element. */

import { hasTrait } from '../capability/action-traits.ts';
import { getErrorMessage } from '../capability/errors.ts';
import { type PrimaryKey, toModifierKeys } from '../capability/modifiers.ts';
import type { OptionMatch, Point } from '../capability/schema.ts';
import type { PageState, ValueExpectation } from '../page/page-api.ts';
import type { Command, CommandResult, DialogHandler, LocateRequest } from '../replay/tab.ts';
import { TIMEOUTS_MS } from '../replay/wait-policy.ts';
import { announceChildFrameAction } from './deferrals.ts';
import type { TabDriver } from './driver.ts';
import { GoneError, ignoreGoneErrors } from './errors.ts';
import { insertText, pressChord, sendKeystroke, typeKeys } from './keyboard.ts';
import { type ElementHandle, mapPointToSession, prepareElement } from './locate.ts';
import { clickMouse, dragMouse, moveMouse } from './mouse.ts';

type CommandOfType<Type extends Command['type']> = Extract<Command, { type: Type }>;

const DONE: CommandResult = { state: 'done' };
/** A longer text is inserted at once even if key events were requested: no input mask is that long. */
const MAX_KEYSTROKE_COUNT = 400;

/** Fetches the page state after an action. `settle` uses it first, and it may include the next locate result. */
async function collectActionResult(
  { actionState, world }: TabDriver,
  { context, frameContext }: ElementHandle,
  method: 'collectActionResult' | 'collectActionResultIfReleased' = 'collectActionResult',
): Promise<PageState | undefined> {
  const { nextRequest, expectation } = actionState;
  const isSameDocument =
    nextRequest &&
    !frameContext.frameElements.length &&
    !nextRequest.query.frames.length &&
    nextRequest.query.frameIndex === undefined;
  const state = await world.call(context, method, expectation ?? null, isSameDocument ? nextRequest : null);
  actionState.pageState = state;
  // The value has been verified, and the page script has moved on to the next element.
  if (state?.prefetched)
    Object.assign(actionState, {
      expectation: undefined,
      prefetched: { result: state.prefetched, context, timestamp: performance.now() },
    });
  return state;
}

interface SendOptions {
  expectation?: ValueExpectation;
  /** The input is sent in one batch that ends with its only release, so the result request can be sent with it. */
  isSingleBatch?: boolean;
}

/** Sends input, and checks the input guard's result. */
async function sendGuardedInput(
  driver: TabDriver,
  handle: ElementHandle,
  send: () => Promise<unknown>,
  { expectation, isSingleBatch }: SendOptions = {},
): Promise<CommandResult> {
  const { actionState } = driver;
  actionState.expectation = expectation;
  // Input fails when it closes its own tab or frame. Input to a frame that has lost its widget is an internal error.
  const [, earlyState] = await Promise.all([
    ignoreGoneErrors(send(), /Internal error/),
    isSingleBatch && collectActionResult(driver, handle, 'collectActionResultIfReleased'),
  ]);
  const state = earlyState || (await collectActionResult(driver, handle));
  if (state?.guardResult === 'miss') return { state: 'missed', reason: 'moving, or covered at the last moment' };
  return actionState.reachedTarget || state?.guardResult === 'hit'
    ? DONE
    : { state: 'failed', reason: 'the page gave no sign of receiving it' };
}

/** Sets a value from the page script. The result request is sent in the same batch. */
async function setValueByScript(
  driver: TabDriver,
  handle: ElementHandle,
  method: 'select' | 'setValue',
  value: string,
  by: OptionMatch = 'label',
): Promise<CommandResult> {
  const { actionState, world } = driver;
  if (method === 'setValue') actionState.expectation = { value };
  const { context, id } = handle;
  const request =
    method === 'select' ? world.call(context, method, id, value, by) : world.call(context, method, id, value);
  const [reason, state] = await Promise.all([request, collectActionResult(driver, handle)]);
  return reason ? { state: 'missed', reason } : { state: 'done', isUnchanged: state?.isUnchanged };
}

/** The browser may run on another platform than this code. Rejects if the document is gone. */
async function getPrimaryKey({ world }: TabDriver, { context }: ElementHandle): Promise<PrimaryKey> {
  const primaryKey = await world.call(context, 'getPrimaryKey');
  if (!primaryKey) throw new GoneError('The document was unloaded before its platform could be read.');
  return primaryKey;
}

async function press(
  driver: TabDriver,
  handle: ElementHandle,
  { key, modifiers = [] }: Pick<CommandOfType<'press'>, 'key' | 'modifiers'>,
): Promise<unknown> {
  const { session } = handle.context;
  if (!modifiers.length) return Promise.all(sendKeystroke(session, key));
  return pressChord(session, key, modifiers, await getPrimaryKey(driver, handle));
}

async function performClick(
  driver: TabDriver,
  handle: ElementHandle,
  command: CommandOfType<'click'>,
): Promise<CommandResult> {
  const { session } = handle.context;
  const { count = 1, button = 'left', modifiers = [] } = command;
  const send = async (): Promise<void> => {
    // A custom-drawn surface such as a canvas does its hit testing in a later animation frame.
    if (handle.actionability.point) await moveMouse(session, requirePoint(handle));
    const useKeyEvents = modifiers.length ? toModifierKeys(modifiers, await getPrimaryKey(driver, handle)) : [];
    await clickMouse(session, requirePoint(handle), { button, count, modifiers: useKeyEvents });
  };
  const result = await sendGuardedInput(driver, handle, send, {
    isSingleBatch: !handle.actionability.point && count === 1 && button === 'left' && !modifiers.length,
  });
  return result.state === 'done' ? { state: 'done', isUnchanged: handle.isSelected } : result;
}

async function typeText(driver: TabDriver, handle: ElementHandle, text: string, useKeyEvents: boolean): Promise<void> {
  const { context } = handle;
  if (!useKeyEvents || text.length > MAX_KEYSTROKE_COUNT) return insertText(context.session, text);
  await typeKeys(context.session, text, () => driver.world.call(context, 'waitBetweenKeys'), handle.entry === 'keys');
}

async function performFill(
  driver: TabDriver,
  initialHandle: ElementHandle,
  { value, keys: useKeyEvents = false, by }: CommandOfType<'fill'>,
): Promise<CommandResult> {
  const { context } = initialHandle;
  const { session } = context;
  if (initialHandle.entry === 'select') return setValueByScript(driver, initialHandle, 'select', value, by);
  if (initialHandle.entry === 'set') return setValueByScript(driver, initialHandle, 'setValue', value);
  // Each attempt replaces the whole value, so a retry cannot append to the previous one.
  const attempts = [{ text: value, keys: useKeyEvents }, ...(useKeyEvents ? [] : [{ text: value, keys: true }])];
  const digitsOnly = value.replace(/[^\p{L}\p{N}]/gu, '');
  if (digitsOnly && digitsOnly !== value && !/\p{L}/u.test(digitsOnly)) attempts.push({ text: digitsOnly, keys: true });
  let handle = initialHandle;
  for (const [index, { text, keys: useKeyEvents }] of attempts.entries()) {
    const send = async (): Promise<void> => {
      if (handle.entry === 'keys') await press(driver, handle, { key: 'a', modifiers: ['ControlOrMeta'] });
      // An input mask that handles keys itself ignores the selection.
      const backspaceCount = useKeyEvents ? Math.min(handle.length ?? 0, 40) : 0;
      for (let remaining = text ? backspaceCount : Math.max(backspaceCount, 1); remaining > 0; remaining--) {
        await Promise.all(sendKeystroke(session, 'Backspace'));
        if ((await driver.world.call(context, 'waitBetweenKeys')) === 0) break;
      }
      await typeText(driver, handle, text, useKeyEvents);
    };
    const result = await sendGuardedInput(driver, handle, send, {
      expectation: { value },
      isSingleBatch: !useKeyEvents && text !== '' && handle.entry === 'edit',
    });
    const { actionState } = driver;
    if (result.state !== 'done' || !actionState.pageState?.valueMismatch) return result;
    actionState.pageState = await driver.world.call(
      context,
      'settle',
      { maxDelayMs: TIMEOUTS_MS.shortTimer, maxMs: 3 * TIMEOUTS_MS.shortTimer },
      { value },
    );
    const retryTarget =
      actionState.pageState?.retypable && index + 1 < attempts.length
        ? await prepareElement(driver, handle, handle.actionability)
        : undefined;
    if (retryTarget?.status !== 'found' || retryTarget.obstacle) break;
    handle = retryTarget.handle as ElementHandle;
  }
  return DONE;
}

async function performDrag(
  driver: TabDriver,
  from: ElementHandle,
  { to, toPoint }: CommandOfType<'drag'>,
): Promise<CommandResult> {
  const { context, id, frameContext } = to as ElementHandle;
  if (context.session !== from.context.session)
    return { state: 'missed', reason: "in another site's frame, which a drag cannot reach" };
  const getDestination = async (): Promise<Point | undefined> => {
    if ((await driver.world.call(from.context, 'getGuardResult')) !== 'hit') return;
    const point = await driver.world.call(context, 'getPoint', id, toPoint ?? null);
    return point && (await mapPointToSession(driver, frameContext, point)).point;
  };
  let wasDropped = false;
  const result = await sendGuardedInput(driver, from, async () => {
    wasDropped = await dragMouse(driver, context.session, requirePoint(from), getDestination, () =>
      driver.world.call(context, 'waitForAnimationFrames', 1),
    );
  });
  return result.state === 'done' && !wasDropped
    ? { state: 'failed', reason: 'the place to drop it went away' }
    : result;
}

async function performUpload(driver: TabDriver, { handle, files }: CommandOfType<'upload'>): Promise<CommandResult> {
  const { fileChooser, world } = driver;
  const context = (handle as ElementHandle | undefined)?.context ?? world.findContext(fileChooser?.frameId ?? '');
  const id =
    (handle as ElementHandle | undefined)?.id ??
    (context && fileChooser && (await world.callWithNode(context, 'registerElement', fileChooser.backendNodeId)));
  if (!context || typeof id !== 'number') return { state: 'missed', reason: 'waiting for the file chooser' };
  driver.fileChooser = undefined;
  const reason = await world.call(context, 'setFiles', id, files);
  // Pages read a file asynchronously, with no timer or request to wait for.
  await world.call(context, 'waitForAnimationFrames', 2);
  return reason ? { state: 'failed', reason: `the file input is ${reason}` } : DONE;
}

async function performScroll(
  driver: TabDriver,
  { handle, x, y, unit }: CommandOfType<'scroll'>,
): Promise<CommandResult> {
  const element = handle as ElementHandle | undefined;
  const context = element?.context ?? (await driver.ensureContext(driver.frames.main));
  if (!context) return { state: 'missed', reason: 'loading' };
  const hasMoved = await driver.world.call(context, 'scroll', element?.id ?? null, { x, y, unit });
  return { state: hasMoved ? 'done' : 'unneeded' };
}

async function performNavigation(
  driver: TabDriver,
  command: CommandOfType<'goto' | 'history'>,
): Promise<CommandResult> {
  const { main } = driver.frames;
  const { session } = main;
  if (command.type === 'goto') {
    const { errorText } = await session
      .send('Page.navigate', { url: command.url })
      .catch((error) => ({ errorText: getErrorMessage(error) }));
    return errorText && errorText !== 'net::ERR_ABORTED'
      ? { state: 'failed', reason: `the page could not be loaded (${errorText})` }
      : DONE;
  }
  const { currentIndex, entries } = await session.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + { back: -1, forward: 1, reload: 0 }[command.go]];
  if (!entry) return { state: 'failed', reason: `there is no page to go ${command.go} to` };
  main.navigation = { state: 'requested', since: performance.now() };
  if (command.go === 'reload') await session.send('Page.reload');
  else await session.send('Page.navigateToHistoryEntry', { entryId: entry.id });
  return DONE;
}

function requirePoint({ point }: ElementHandle): Point {
  if (!point) throw new Error('The element was not made ready for the pointer.');
  return point;
}

export async function performCommand(
  driver: TabDriver,
  command: Command,
  dialogHandler: DialogHandler,
  nextRequest?: LocateRequest,
): Promise<CommandResult> {
  const handle = ('handle' in command ? command.handle : undefined) as ElementHandle;
  if (command.type === 'toggle' && handle.checked === command.checked) return { state: 'unneeded' };
  if (hasTrait(command, 'activates')) await announceChildFrameAction(driver, handle);
  if (command.type !== 'upload') driver.fileChooser = undefined;
  driver.beginAction(handle?.frameContext.frame ?? driver.frames.main, dialogHandler).nextRequest = nextRequest;
  const session = handle?.context.session;
  switch (command.type) {
    case 'click':
      return performClick(driver, handle, command);
    case 'toggle':
      return sendGuardedInput(driver, handle, () => clickMouse(session, requirePoint(handle), {}), {
        expectation: { checked: command.checked, indicator: command.indicator },
        isSingleBatch: true,
      });
    case 'hover':
      await moveMouse(session, requirePoint(handle));
      return DONE;
    case 'drag':
      return performDrag(driver, handle, command);
    case 'fill':
      return performFill(driver, handle, command);
    case 'type':
      if (!command.value) return { state: 'unneeded' };
      return sendGuardedInput(driver, handle, () => typeText(driver, handle, command.value, handle.entry === 'keys'), {
        expectation: { value: command.value, allowSubstring: true },
      });
    case 'press':
      return sendGuardedInput(driver, handle, () => press(driver, handle, command));
    case 'select':
      return setValueByScript(driver, handle, 'select', command.value, command.by);
    case 'upload':
      return performUpload(driver, command);
    case 'scroll':
      return performScroll(driver, command);
    case 'goto':
    case 'history':
      return performNavigation(driver, command);
  }
}
