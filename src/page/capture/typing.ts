/** Separates keys that only edit text, which are recorded as a value, from keys that are recorded as actions. */

import { findEnclosingControl } from '../locate/control.ts';
import { findEditableField, getFieldValue, isPickerInput, isTextControl } from '../locate/fields.ts';
import { isUserOrAutomationEvent } from './controls.ts';
import { findActiveOption } from './option-selection.ts';
import { getEventModifiers } from './pointer.ts';
import type { GetPrecedingGestures } from './preceding-gestures.ts';
import { type DocumentRecorder, toEpochMs } from './recorder.ts';
import { TextEntry } from './text-entry.ts';

const IGNORED_KEY_PATTERN =
  /^(Alt|AltGraph|Control|Meta|Shift|CapsLock|NumLock|Fn|OS|Dead|Process|Unidentified|F5|F11|F12|Browser\w+|(Audio|Media)\w+|)$/;
/** Browser shortcuts: tabs, the address bar, reload, zoom. Their effects are recorded elsewhere if relevant. */
const BROWSER_SHORTCUT_PATTERN = /^([lntwr0-9+=-]|Tab|PageUp|PageDown)$/i;
const EDITING_KEY_PATTERN = /^(Backspace|Delete|ArrowLeft|ArrowRight|Home|End|Insert)$/;
const EDITING_SHORTCUT_PATTERN = /^[acvxyz]$/i;

const isShortcut = (event: KeyboardEvent): boolean =>
  (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
/** On macOS, Option makes characters. */
const isCharacter = (event: KeyboardEvent): boolean =>
  [...event.key].length === 1 && !isShortcut(event) && !(event.altKey && /\w/.test(event.key));
const countLines = (text: string): number => text.split('\n').length;

/** Whether the key only changes or moves within the content of a field that is recorded by its value. */
function isEditingKey(event: KeyboardEvent, field: HTMLElement): boolean {
  const { key } = event;
  if (EDITING_KEY_PATTERN.test(key)) return getFieldValue(field) !== '' || isPickerInput(field);
  if (isShortcut(event)) return EDITING_SHORTCUT_PATTERN.test(key);
  return (
    /^(Arrow|Page)(Up|Down)$/.test(key) &&
    (isPickerInput(field) || field.matches('[type=number],textarea:not([aria-expanded=true])'))
  );
}

export function captureTyping(recorder: DocumentRecorder, getPrecedingGestures: GetPrecedingGestures): void {
  let entry: TextEntry | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** The latest key event, and the value that the field has if the page does not intercept it. */
  let pendingKey: { key: KeyboardEvent; value?: string } | undefined;
  /** The value before an Enter, which either adds a line or submits the text. */
  let valueBeforeEnter: string | undefined;
  /** The value when it was last read: by the next action, the page may have cleared or rewritten the field. */
  let lastValue = '';
  let previousKey = '';
  /** The latest key, if it is one that ends an item in a field of tags or recipients. */
  let separator: { key: string; at: number } | undefined;

  /** True if the page has cleared the field, and so consumed its text. */
  const isValueConsumed = (): boolean => entry?.mode === 'fill' && lastValue !== '' && entry.value === '';

  /** The text that the field consumed on the latest character, as a tag input does. '' if it rejected the character. */
  function getValueConsumedByKey(): string {
    if (!pendingKey || !lastValue) return '';
    if (pendingKey.value === undefined) return separator ? lastValue : '';
    return pendingKey.value.startsWith(lastValue) ? pendingKey.value : '';
  }

  function readField(): void {
    clearTimeout(timer);
    timer = undefined;
    if (!entry || recorder.options.signal.aborted) return;
    if (valueBeforeEnter !== undefined && countLines(entry.value) <= countLines(valueBeforeEnter)) {
      entry = undefined;
      return;
    }
    if (pendingKey && entry.mode === 'fill' && isTextControl(entry.field))
      entry.needsKeyEvents ||= pendingKey.key.defaultPrevented || (pendingKey.value ?? entry.value) !== entry.value;
    lastValue = entry.value || getValueConsumedByKey();
    entry.report({ value: lastValue, absorbs: valueBeforeEnter !== undefined });
    pendingKey = undefined;
    valueBeforeEnter = undefined;
  }

  function finishEntry(): void {
    if (timer !== undefined) readField();
    const { key, at: timestamp } = (isValueConsumed() && separator) || {};
    entry?.report({ final: true, value: key && lastValue.endsWith(key) ? lastValue.slice(0, -1) : lastValue });
    if (key) recorder.report({ type: 'key', subject: entry?.subject, key, modifiers: [] }, timestamp);
    separator = undefined;
    entry = undefined;
    valueBeforeEnter = undefined;
  }

  /** The field is read in the next task, after the page's own handlers. */
  function updateEntry(field: HTMLElement, initialValue?: string): TextEntry {
    if (entry?.field !== field) {
      if (entry?.isReplacedBy(field)) recorder.setElementId(field, entry.subject.id);
      recorder.flush();
      recorder.observeShadowRoots(field);
      entry = new TextEntry(recorder, field, getPrecedingGestures(field), initialValue);
      lastValue = entry.value;
    }
    recorder.markAction(field);
    timer ??= setTimeout(readField);
    return entry;
  }

  function reportKey(event: KeyboardEvent, element: Element): void {
    const { key } = event;
    const focused =
      element === document.body || element === document.documentElement ? undefined : findEnclosingControl(element);
    const modifiers = getEventModifiers(event).filter((modifier) => modifier !== 'Shift' || !isCharacter(event));
    recorder.report({
      type: 'key',
      subject: focused && recorder.describeSubject(focused, 'act', key === 'Enter'),
      key,
      modifiers,
    });
    const option = key === 'Enter' && /^Arrow(Up|Down)$/.test(previousKey) && findActiveOption(element);
    if (option) recorder.report({ type: 'picked', subject: recorder.describeSubject(option) });
    previousKey = key;
    recorder.markAction(focused);
  }

  function onFieldKey(event: KeyboardEvent, field: HTMLElement): boolean {
    const { key } = event;
    if (isCharacter(event)) {
      const currentEntry = updateEntry(field);
      if (currentEntry.mode === 'editor') currentEntry.typedText += key;
      pendingKey = { key: event };
      separator = /[,; ]/.test(key) ? { key, at: toEpochMs() } : undefined;
      return true;
    }
    const currentEntry = entry?.field === field ? entry : undefined;
    const mode =
      currentEntry?.mode ??
      (isTextControl(field) && findEnclosingControl(field) === field && field.offsetHeight > 4 ? 'fill' : undefined);
    if (isShortcut(event) && key.toLowerCase() === 'v') return true;
    if (mode === 'fill')
      return isEditingKey(event, field) && (/^(Backspace|Delete)$/.test(key) ? Boolean(updateEntry(field)) : true);
    if (!currentEntry || getEventModifiers(event).length) return false;
    if (key === 'Backspace' && currentEntry.typedText)
      updateEntry(field).typedText = [...currentEntry.typedText].slice(0, -1).join('');
    else if (key === 'Enter' && mode === 'editor') updateEntry(field).typedText += '\n';
    else return false;
    return true;
  }

  recorder.on('keydown', (event, element) => {
    if (IGNORED_KEY_PATTERN.test(event.key ?? '') || event.isComposing || event.keyCode === 229) return;
    if (timer !== undefined) readField();
    if (isValueConsumed()) finishEntry();
    separator = undefined;
    const field = findEditableField(element);
    if (field && onFieldKey(event, field)) return;
    if (
      (isShortcut(event) && BROWSER_SHORTCUT_PATTERN.test(event.key)) ||
      (event.altKey && /^Arrow(Left|Right)$/.test(event.key))
    )
      return;
    if (element.closest('select') && event.key !== 'Tab' && !isShortcut(event)) return;
    if (
      event.key === 'Enter' &&
      entry &&
      entry.field === field &&
      entry.mode === 'fill' &&
      !(field instanceof HTMLInputElement)
    ) {
      entry.report({ final: true });
      valueBeforeEnter = entry.value;
      timer = setTimeout(readField);
    } else recorder.flush();
    reportKey(event, element);
  });

  recorder.on('beforeinput', ({ inputType, data }, element) => {
    const field = findEditableField(element);
    if (
      !field ||
      inputType.startsWith('format') ||
      (entry?.field !== field &&
        inputType !== 'insertText' &&
        !isTextControl(field) &&
        !/Composition|Paste/.test(inputType))
    )
      return;
    // A line break with no entry in progress was already reported as a key.
    if (entry?.field !== field && inputType === 'insertLineBreak' && field instanceof HTMLInputElement) return;
    const hasPendingKey = pendingKey !== undefined;
    const currentEntry = updateEntry(field);
    if (
      inputType === 'insertText' &&
      currentEntry.mode !== 'fill' &&
      !(currentEntry.mode === 'editor' && hasPendingKey)
    )
      currentEntry.typedText += data ?? '';
  });
  recorder.on('paste', ({ clipboardData }, element) => {
    const field = findEditableField(element);
    if (clipboardData?.files.length)
      recorder.report({
        type: 'unrecordable',
        message: "Pasting a file cannot be recorded. Use the page's button for choosing one.",
      });
    else if (field) updateEntry(field).typedText += clipboardData?.getData('text/plain') ?? '';
  });
  recorder.on(
    'compositionend',
    ({ data }, element) => {
      const field = findEditableField(element);
      if (field) updateEntry(field).typedText += data;
    },
    true,
  );
  recorder.on(
    'input',
    (event, element) => {
      const field = findEditableField(element);
      if (!field) return;
      if (pendingKey && event.isTrusted && entry?.field === field) pendingKey.value = getFieldValue(field);
      // A picker, browser autofill and a password manager all set the value with no `beforeinput`.
      if (
        entry?.field === field
          ? event.isTrusted
          : isTextControl(field) &&
            (isPickerInput(field)
              ? isUserOrAutomationEvent(recorder, event, field)
              : event.isTrusted && !(event instanceof InputEvent && event.inputType === 'insertText'))
      )
        updateEntry(field, '\0');
      else if (entry?.field === field && isPickerInput(field) && isUserOrAutomationEvent(recorder, event, field))
        updateEntry(field);
    },
    true,
  );
  recorder.onFlush(finishEntry);
}
