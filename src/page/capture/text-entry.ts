/** One uninterrupted sequence of typing into one field. */

import { getSecretDigests } from '../../capability/redaction.ts';
import { findTypedCredentials, mayBecomeCredential } from '../../lexicon/credentials.ts';
import type { SecretKind } from '../../lexicon/secrets.ts';
import type { ObservationOf, ObservedElement, PreActions } from '../../record/observation.ts';
import { findEnclosingControl } from '../locate/control.ts';
import { getFieldSecrecy, getFieldValue, isEditorInputProxy, isTextControl } from '../locate/fields.ts';
import type { DocumentRecorder } from './recorder.ts';

type TextObservation = ObservationOf<'text'>;

/** Matches a possible partial card number. It is not reported until it is known whether it is one. */
const CARD_PREFIX_PATTERN = /^[2-6](?:[ -]?\d){6,18}[ -]?$/;

function getEntryMode(field: HTMLElement): TextObservation['mode'] {
  if (isEditorInputProxy(field)) return 'editor';
  const content = getFieldValue(field).replace(/\s/g, '');
  const selection = getSelection();
  if (isTextControl(field) || !content || selection?.toString().replace(/\s/g, '') === content) return 'fill';
  if (!selection?.focusNode || !selection.isCollapsed) return 'caret';
  const rangeAfterCaret = new Range();
  rangeAfterCaret.selectNodeContents(field);
  rangeAfterCaret.setStart(selection.focusNode, selection.focusOffset);
  return rangeAfterCaret.toString().trim() ? 'caret' : 'append';
}

export class TextEntry {
  readonly field: HTMLElement;
  readonly mode: TextObservation['mode'];
  readonly subject: ObservedElement;
  /** The characters as typed. This is the only source of the value unless `mode` is `fill`. */
  typedText = '';
  /** True if the page handles key events itself, or rewrites the text that they produce. */
  needsKeyEvents = false;
  readonly #recorder: DocumentRecorder;
  readonly #id: string;
  readonly #startedEmpty: boolean;
  readonly #precedingGestures: PreActions;
  #secrecy: SecretKind | undefined;
  #reportedValue: string;

  constructor(
    recorder: DocumentRecorder,
    field: HTMLElement,
    precedingGestures: PreActions,
    initialValue: string = getFieldValue(field),
  ) {
    this.#recorder = recorder;
    this.field = field;
    this.mode = getEntryMode(field);
    this.#id = recorder.createId();
    this.subject = {
      ...recorder.describeSubject(this.mode === 'editor' ? findEnclosingControl(field) : field),
      id: recorder.getElementId(field),
    };
    this.#precedingGestures = precedingGestures;
    this.#reportedValue = this.mode === 'fill' ? initialValue : '';
    this.#startedEmpty = initialValue === '';
    // A Show button may replace the password field with a text field.
    const containsSecret = initialValue.length > 2 && [...recorder.secrets.values()].includes(initialValue);
    this.#secrecy =
      getFieldSecrecy(field, this.subject.description.fingerprint.label) ?? (containsSecret ? 'secret' : undefined);
  }

  get value(): string {
    return this.mode === 'fill' ? getFieldValue(this.field) : this.typedText;
  }

  /** True if the page has replaced this entry's field with `field`, which has the same value. */
  isReplacedBy(field: HTMLElement): boolean {
    return (
      !this.field.isConnected &&
      this.value !== '' &&
      getFieldValue(field) === this.value &&
      this.#recorder.describeSubject(field).description.xpath === this.subject.description.xpath
    );
  }

  /** `final`: nothing more will be typed. `absorbs`: the key that was reported last only edited this text. */
  report({ final = false, absorbs = false, value = this.value } = {}): void {
    const recorder = this.#recorder;
    const isUndecided = !final && !this.#secrecy && (CARD_PREFIX_PATTERN.test(value) || mayBecomeCredential(value));
    if (value === this.#reportedValue || isUndecided) return;
    this.#reportedValue = value;
    this.#secrecy ??=
      getFieldSecrecy(this.field, '', value) ?? (findTypedCredentials(value).length ? 'secret' : undefined);
    const type = isTextControl(this.field) ? this.field.type : '';
    const kind =
      this.#secrecy ?? (type === 'number' || type === 'range' ? 'number' : type === 'date' ? 'date' : 'text');
    const duplicateEntryId = [...recorder.secrets].find(
      ([id, secret]) => id !== this.#id && secret === value && value.length > 2,
    )?.[0];
    // A secret that is typed again into a plain field is still a secret.
    const isSecret = this.#secrecy !== undefined || duplicateEntryId !== undefined;
    if (isSecret) recorder.addSecret(this.#id, value, this.field);
    const commonFields = {
      type: 'text',
      subject: this.subject,
      entry: this.#id,
      lead: this.#precedingGestures,
      mode: this.mode,
      keys: this.needsKeyEvents,
      anew: this.#startedEmpty,
      absorbs,
    } as const;
    recorder.report(
      isSecret && value
        ? { ...commonFields, kind: this.#secrecy ?? 'secret', twin: duplicateEntryId, traces: getSecretDigests(value) }
        : { ...commonFields, kind, value },
    );
  }
}
