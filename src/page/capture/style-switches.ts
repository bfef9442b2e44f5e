/** Learns the state of a switch that has no ARIA state from the classes and attributes that its click changed. */
import type { StateIndicator } from '../../capability/schema.ts';
import { isControl } from '../locate/control.ts';
import { getToggleState } from '../locate/fields.ts';
import { getElementRole } from '../locate/role.ts';
import { isTextMutation } from '../mutation-tracker.ts';
import { onActivation } from './activation.ts';
import type { DocumentRecorder } from './recorder.ts';

const LIMITS = { textLength: 40, elements: 12, wrappers: 2, conditions: 4, trackWidthPx: 128 };
/** A change this soon after the pointer or the focus leaves is a hover or focus style. */
const LEAVE_EFFECT_MS = 50;
const NON_SWITCH_SELECTOR =
  'a[href]:not([href^="#"]),label,input,[aria-haspopup]:not([aria-haspopup=false]),form button:not([type=button])';
const STATE_ATTRIBUTE_PATTERN = /^(?:data-[\w-]+|style|src)$/;

const hasWordContent = (element: Element): boolean => /[\p{L}\p{N}]/u.test(element.textContent);

function mayBeSwitch(control: Element): boolean {
  return (
    getToggleState(control) === undefined &&
    /^(?:|button|link|img|switch|checkbox)$/.test(getElementRole(control) ?? '') &&
    !control.matches(NON_SWITCH_SELECTOR) &&
    control.textContent.trim().length <= LIMITS.textLength &&
    control.getElementsByTagName('*').length <= LIMITS.elements
  );
}

/** `control`, then the ancestors that hold little else. */
function listWrappers(control: Element): Element[] {
  const wrappers = [control];
  for (
    let parent = control.parentElement;
    parent && wrappers.length <= LIMITS.wrappers;
    parent = parent.parentElement
  ) {
    const others = parent.childElementCount > 3 ? [] : [...parent.querySelectorAll('*')];
    const hasOtherControl = others.some(
      (other) => !control.contains(other) && other.checkVisibility() && isControl(other),
    );
    if (!others.length || others.length > LIMITS.elements || hasOtherControl || parent.matches('body,form')) break;
    wrappers.push(parent);
  }
  return wrappers;
}

/** A simple selector for each class and state attribute of `element`. */
function listOwnConditions(element: Element): string[] {
  const attributes = [...element.attributes].filter(
    ({ name, value }) => STATE_ATTRIBUTE_PATTERN.test(name) && /^[\w :;#%(),./-]{0,80}$/.test(value),
  );
  return [
    ...[...element.classList].filter((name) => name.length < 60).map((name) => `[class~=${JSON.stringify(name)}]`),
    ...attributes.map(({ name, value }) => `[${name}="${value}"]`),
    ...(element.matches(':checked') ? [':checked'] : []),
  ];
}

/** The selectors that the first of `wrappers` matches now, by the state of itself, its wrappers and its descendants. */
function readConditions(wrappers: Element[]): Set<string> {
  const [control] = wrappers as [Element];
  return new Set([
    ...wrappers.flatMap((wrapper, level) =>
      listOwnConditions(wrapper).map((condition) => (level ? `:is(${condition}${' > *'.repeat(level)})` : condition)),
    ),
    ...[...control.querySelectorAll('*')]
      .slice(0, LIMITS.elements)
      .flatMap((part) => listOwnConditions(part).map((condition) => `:has(${condition})`)),
  ]);
}

/** True for a small, wide shape that only CSS draws. */
function isTrack(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const isPlain = !hasWordContent(element) && !element.matches('svg,img,i') && !element.querySelector('svg,img,i');
  return isPlain && height > 0 && width >= 1.4 * height && width <= LIMITS.trackWidthPx;
}

/** Undefined if nothing changed but a number, which is a count and not a state. */
function buildIndicator(
  added: string[],
  removed: string[],
  anchor = '',
): { indicator: StateIndicator; on: boolean } | undefined {
  const stripDigits = (condition: string): string => condition.replace(/\d+/g, '');
  const omitRenumbered = (conditions: string[], others: string[]): string[] =>
    conditions
      .filter((condition) => !others.map(stripDigits).includes(stripDigits(condition)))
      .slice(0, LIMITS.conditions);
  const [gained, lost] = [omitRenumbered(added, removed), omitRenumbered(removed, added)];
  if (!gained.length && !lost.length) return;
  const buildSelector = (present: string[], absent: string[]): string =>
    (present.join('') || anchor) + absent.map((condition) => `:not(${condition})`).join('');
  const [before, after] = [buildSelector(lost, gained), buildSelector(gained, lost)];
  return gained.length
    ? { indicator: { on: after, off: before }, on: true }
    : { indicator: { on: before, off: after }, on: false };
}

interface PendingSwitch {
  wrappers: Element[];
  /** The conditions at `pointerdown` or `keydown`. */
  before: Set<string>;
  /** The conditions when the press began to move the focus. */
  beforeFocus?: Set<string>;
  /** The conditions that follow the pointer or the focus. */
  ignored: Set<string>;
  /** The conditions when the pointer or the focus began to leave. */
  beforeLeave?: Set<string>;
  isClicked: boolean;
  /** The click changed text, or something outside `wrappers`. */
  hasOtherEffects: boolean;
  /** Another element lost a class that this one gained, as the tabs of a tab strip do. */
  lostClasses: Set<string>;
}

export function captureStyleSwitches(recorder: DocumentRecorder): void {
  let pending: PendingSwitch | undefined;
  function ignoreChanges(state: PendingSwitch, since: Set<string> | undefined): void {
    if (since) state.ignored = state.ignored.union(since.symmetricDifference(readConditions(state.wrappers)));
    state.beforeLeave = undefined;
  }
  onActivation(recorder, (control, isKey) => {
    if (!mayBeSwitch(control)) return;
    const wrappers = listWrappers(control);
    pending = {
      wrappers,
      before: readConditions(wrappers),
      ignored: new Set(),
      isClicked: isKey,
      hasOtherEffects: false,
      lostClasses: new Set(),
    };
  });
  recorder.on('focus', () => {
    if (pending && !pending.isClicked) pending.beforeFocus = readConditions(pending.wrappers);
  });
  recorder.on('pointerup', () => {
    if (pending && !pending.isClicked) ignoreChanges(pending, pending.beforeFocus);
  });
  recorder.on('click', () => {
    if (!pending || pending.isClicked) return;
    // What changes during the press is a pressed style, but a drawn switch may act on `mousedown` or `mouseup`.
    if (!pending.wrappers.some(isTrack)) ignoreChanges(pending, pending.before);
    pending.isClicked = true;
  });
  for (const type of ['pointerout', 'focusout'] as const)
    recorder.on(type, () => {
      const state = pending;
      if (!state?.isClicked || state.beforeLeave) return;
      state.beforeLeave = readConditions(state.wrappers);
      setTimeout(() => ignoreChanges(state, state.beforeLeave), LEAVE_EFFECT_MS);
    });
  recorder.mutations.subscribe((records) => {
    if (!pending?.isClicked || pending.beforeLeave) return;
    for (const record of records) {
      const { target, attributeName, oldValue } = record;
      const isOutside = !pending.wrappers.at(-1)?.contains(target);
      pending.hasOtherEffects ||= isOutside || isTextMutation(record);
      if (
        attributeName !== 'class' ||
        pending.wrappers.includes(target as Element) ||
        pending.wrappers[0]?.contains(target)
      )
        continue;
      for (const name of oldValue?.split(/\s+/) ?? [])
        if (!(target as Element).classList.contains(name)) pending.lostClasses.add(`[class~=${JSON.stringify(name)}]`);
    }
  });
  recorder.onFlush(() => {
    const state = pending;
    pending = undefined;
    const control = state?.wrappers[0];
    if (!state?.isClicked || !control?.isConnected) return;
    ignoreChanges(state, state.beforeLeave);
    const after = readConditions(state.wrappers);
    const added = [...after.difference(state.before).difference(state.ignored)];
    const removed = [...state.before.difference(after).difference(state.ignored)];
    if (added.some((condition) => [...state.lostClasses].some((lost) => condition.includes(lost)))) return;
    const anchor = listOwnConditions(control)
      .slice(0, 1)
      .find((condition) => state.before.has(condition) && !state.ignored.has(condition));
    const change = buildIndicator(added, removed, anchor);
    const evidence = state.wrappers.some(isTrack) ? 'track' : state.hasOtherEffects ? undefined : 'isolated';
    if (change) recorder.report({ type: 'switched', folds: false, ...change, evidence });
  });
}
