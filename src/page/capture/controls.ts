/** Records selects, checkboxes and file inputs by their resulting state. */

import type { ObservedElement } from '../../record/observation.ts';
import { findEnclosingControl } from '../locate/control.ts';
import { getCheckedState, getSelectedLabels, getToggleState, isNativeToggle } from '../locate/fields.ts';
import { isWithin } from '../locate/shadow.ts';
import { isVisible } from '../locate/visible.ts';
import { readFiles } from '../read-files.ts';
import { onActivation } from './activation.ts';
import { getEventModifiers } from './pointer.ts';
import { type DocumentRecorder, toEpochMs } from './recorder.ts';
import { captureStyleSwitches } from './style-switches.ts';

const MAX_OPTION_COUNT = 200;

/** Automation tools set a value with a composed `input` event. A page's own widgets do so on hidden controls. */
export const isUserOrAutomationEvent = ({ options }: DocumentRecorder, event: Event, element: Element): boolean =>
  event.isTrusted ||
  (options.scripted === true &&
    event.composed &&
    !event.cancelable &&
    (element.matches('[type=file]') || (isVisible(element) && element.clientHeight > 4)));

function captureSelects(recorder: DocumentRecorder): void {
  let lastSelection: { select: HTMLSelectElement; value: string; wentBack?: boolean } | undefined;
  function detectRevert(): void {
    if (lastSelection) lastSelection.wentBack ||= getSelectedLabels(lastSelection.select) !== lastSelection.value;
  }
  let beforeChange: { select: HTMLSelectElement; subject: ObservedElement } | undefined;
  /** A select's own choice may identify its row, and a run finds the row before it changes that choice. */
  function describeSelect(select: HTMLSelectElement): ObservedElement {
    if (beforeChange?.select === select) return beforeChange.subject;
    const subject = recorder.describeSubject(select);
    const { derived } = subject.description.fingerprint;
    if (derived?.rowFields?.key?.source !== 'page') delete derived?.rowFields;
    return subject;
  }
  for (const type of ['focusin', 'mousedown'] as const)
    recorder.on(type, (_, select) => {
      if (select instanceof HTMLSelectElement) beforeChange = { select, subject: recorder.describeSubject(select) };
    });
  recorder.onAction(() => {
    if (recorder.lastTarget !== beforeChange?.select) beforeChange = undefined;
  });
  function reportSelection(select: HTMLSelectElement): void {
    const anew = lastSelection?.select === select && lastSelection.wentBack;
    lastSelection = { select, value: getSelectedLabels(select) };
    setTimeout(detectRevert);
    const options = [...select.options].slice(0, MAX_OPTION_COUNT).map(({ label }) => label.trim().slice(0, 200));
    recorder.flush();
    recorder.report({
      type: 'select',
      subject: describeSelect(select),
      value: lastSelection.value,
      options,
      anew,
    });
    recorder.markAction(select);
  }
  recorder.on(
    'input',
    (event, element) => {
      const select = element.closest('select');
      if (select && isUserOrAutomationEvent(recorder, event, select)) reportSelection(select);
    },
    true,
  );
  // Choosing the option that is already selected fires no event, but is still a selection.
  recorder.on('mousedown', ({ button }, element) => {
    detectRevert();
    if (element instanceof HTMLSelectElement && !button && !element.multiple && element.size < 2)
      reportSelection(element);
  });
}

function captureToggles(recorder: DocumentRecorder): void {
  let pending: { element: Element; subject: ObservedElement; before: boolean } | undefined;
  let lastToggle: { element: HTMLInputElement; checked: boolean } | undefined;
  function reportIfToggled(): void {
    const checked = pending && getCheckedState(pending.element);
    if (pending && checked !== undefined && checked !== pending.before) {
      recorder.report({ type: 'toggle', subject: pending.subject, checked });
      pending = undefined;
    }
  }
  recorder.on('click', (event, element) => {
    if (getEventModifiers(event).length) return;
    const control = findEnclosingControl(element);
    if (isNativeToggle(element)) {
      const { lastTarget } = recorder;
      const isDirect =
        lastTarget &&
        ([element, ...(element.labels ?? [])].some((node) => isWithin(lastTarget, node)) ||
          (!event.detail && isNativeToggle(lastTarget)));
      if (!isDirect) return;
      lastToggle = { element, checked: element.checked };
      recorder.report({ type: 'toggle', subject: recorder.describeSubject(element), checked: element.checked });
    } else if (control === recorder.lastTarget && control.matches('[role=checkbox],[role=switch],[role=radio]')) {
      pending = {
        element: control,
        subject: recorder.describeSubject(control),
        before: getCheckedState(control) === true,
      };
    }
  });
  recorder.mutations.subscribe(reportIfToggled);
  // The click is captured before the page's handlers run, and they may revert it.
  recorder.onFlush(() => {
    if (lastToggle?.element.isConnected && lastToggle.element.checked !== lastToggle.checked)
      recorder.report({ type: 'untoggled' });
    lastToggle = undefined;
  });
  recorder.onAction(() => {
    pending = undefined;
  });
}

const SWITCH_SELECTOR = 'summary,:is(button,a,[role=button]):is([aria-pressed],[aria-expanded])';
const NON_SWITCH_SELECTOR = '[aria-haspopup]:not([aria-haspopup=false]),[role]:not([role=button])';

/** The state is read just before the next action, so that a change that the page reverts is not recorded. */
function captureSwitches(recorder: DocumentRecorder): void {
  let pending: { control: Element; before: boolean | undefined } | undefined;
  onActivation(recorder, (control, isKey) => {
    // A key that expands a section may also move the focus into it, which a click would not.
    if (isKey && control.ariaPressed === null) return;
    if (control.matches(SWITCH_SELECTOR) && !control.matches(NON_SWITCH_SELECTOR))
      pending = { control, before: getToggleState(control) };
  });
  recorder.onFlush(() => {
    const state = pending?.control.isConnected ? getToggleState(pending.control) : undefined;
    if (pending && state !== undefined && state !== pending.before)
      recorder.report({ type: 'switched', folds: pending.control.ariaPressed === null, on: state });
    pending = undefined;
  });
}

const SELECTED_OPTION_SELECTOR = ':is([aria-selected=true],[aria-checked=true])';

/** Notes whether a click selected or deselected an option of a multi-select. Its list may close at that click. */
function captureMultiSelects(recorder: DocumentRecorder): void {
  let pending: { option: Element; wasSelected: boolean } | undefined;
  onActivation(recorder, (control, isKey) => {
    const option = control.closest('[aria-multiselectable=true] [role=option]');
    if (option && !isKey) pending = { option, wasSelected: option.matches(SELECTED_OPTION_SELECTOR) };
  });
  recorder.onFlush(() => {
    if (!pending) return;
    const { option, wasSelected } = pending;
    pending = undefined;
    if (option.isConnected && option.matches(SELECTED_OPTION_SELECTOR) === wasSelected) return;
    const indicator = { on: SELECTED_OPTION_SELECTOR, off: `:not(${SELECTED_OPTION_SELECTOR})` };
    recorder.report({ type: 'switched', folds: false, on: !wasSelected, indicator, evidence: 'option' });
  });
}

function captureUploads(recorder: DocumentRecorder): void {
  let scriptOpenedInput: Element | undefined;
  const isFileInput = (element: Element): element is HTMLInputElement => element.matches('input[type=file]');
  recorder.on(
    'click',
    (event, element) => {
      if (isFileInput(element)) scriptOpenedInput = event.isTrusted ? undefined : element;
    },
    true,
  );
  let automatedInput: Element | undefined;
  recorder.on(
    'input',
    (event, element) => {
      automatedInput = isFileInput(element) && isUserOrAutomationEvent(recorder, event, element) ? element : undefined;
    },
    true,
  );
  recorder.on(
    'change',
    (event, element) => {
      if (!isFileInput(element) || !element.files?.length || !(event.isTrusted || automatedInput === element)) return;
      automatedInput = undefined;
      recorder.flush();
      const [files, timestamp] = [[...element.files], toEpochMs()];
      const subject = scriptOpenedInput === element ? undefined : recorder.describeSubject(element);
      recorder.report(
        { type: 'upload', subject, files: files.map(({ name, type }) => ({ name, mimeType: type })) },
        timestamp,
      );
      recorder.markAction(element);
      // The page may unload before the bytes are read, so they follow in a separate report.
      if (recorder.options.keepFiles)
        void readFiles(files, true).then((filesWithContent) =>
          recorder.report({ type: 'upload', subject, files: filesWithContent }, timestamp),
        );
    },
    true,
  );
}

export function captureControls(recorder: DocumentRecorder): void {
  captureSelects(recorder);
  captureToggles(recorder);
  captureSwitches(recorder);
  captureStyleSwitches(recorder);
  captureMultiSelects(recorder);
  captureUploads(recorder);
}
