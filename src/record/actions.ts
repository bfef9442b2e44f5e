/** The second pass: converts each draft to actions, and its value to an input. */

import { normalizeMasks } from '../capability/masks.ts';
import { generateUniqueName } from '../capability/names.ts';
import type { Action, Check, Input, Output, Target, Text } from '../capability/schema.ts';
import { CONFIRMATION_CAPTION_PATTERN } from '../lexicon/captions.ts';
import { isRedacted } from '../match/redacted-text.ts';
import { containsWords } from '../util/text-matching.ts';
import { getFingerprintCaption } from './caption.ts';
import { type ActionDraft, type ActionDraftOf, hasActionType, hasReplayableEffect } from './draft.ts';
import { InputRegistry } from './input-registry.ts';
import type { ObservationOf, ObservedElement } from './observation.ts';

const MAX_OPTION_LENGTH = 120;

const toInputReference = ({ name }: Input): Text => [{ input: name }];

export class ActionBuilder {
  readonly registry = new InputRegistry();
  readonly outputs: Output[] = [];
  readonly files: Record<string, ObservationOf<'upload'>['files']> = {};
  readonly #inputsByEntry = new Map<string, Input>();
  /** Maps each typed value to its input and the value of `#submitCount` when it was typed. */
  readonly #typedValues = new Map<string, { input: Input; submitCount: number }>();
  #submitCount = 0;
  /** The latest click that was not on a field. */
  #lastCommandClick: ActionDraft | undefined;
  #previous: { draft: ActionDraft; input?: Input } | undefined;

  buildActions(draft: ActionDraft): Action[] {
    const inputCount = this.registry.inputs.length;
    const actions = this.#convertDraft(draft);
    if (
      hasReplayableEffect(draft) ||
      (hasActionType(draft, 'click') && !draft.rawAction.field) ||
      (hasActionType(draft, 'key') && draft.rawAction.key === 'Enter')
    )
      this.#submitCount++;
    if (!hasActionType(draft, 'hover') && !hasActionType(draft, 'scroll'))
      this.#previous = { draft, input: this.registry.inputs[inputCount] };
    if (hasActionType(draft, 'click') && !draft.rawAction.field) this.#lastCommandClick = draft;
    return actions;
  }

  #getCaption(subject: ObservedElement): string {
    const { startedAt: timestamp = Infinity, subject: command } = this.#lastCommandClick ?? {};
    const { name, role } = command?.description.fingerprint ?? {};
    const wasOpenedByCommand = subject.since > timestamp && (role === 'button' || role === 'menuitem');
    return getFingerprintCaption(subject.description.fingerprint, wasOpenedByCommand ? name : undefined);
  }

  #buildTarget(
    { frames, startedAt: timestamp }: ActionDraft,
    subject: ObservedElement | undefined,
    isListOption = false,
  ): Target {
    if (!subject) throw new Error('This action was recorded without its element.');
    const frameLocators = frames.map((description) =>
      this.registry.bindLocator({ description, since: Math.min(timestamp, subject.since) }),
    );
    return {
      ...(frameLocators.length > 0 && { frames: frameLocators }),
      ...this.registry.bindLocator(subject, isListOption),
    };
  }

  #convertDraft(draft: ActionDraft): Action[] {
    const { rawAction, subject, startedAt: timestamp } = draft;
    const buildTarget = (): Target => this.#buildTarget(draft, subject);
    const buildOptionalTarget = (): { target?: Target } => (subject ? { target: buildTarget() } : {});
    const caption = subject ? this.#getCaption(subject) : '';
    switch (rawAction.type) {
      case 'click': {
        const { button, count, modifiers, precise, point, option } = rawAction;
        if (option) this.#addChoiceInput(draft, option.caption);
        const clickOptions = {
          ...(button !== 'left' && { button }),
          ...(count > 1 && { count }),
          ...(modifiers.length > 0 && { modifiers }),
          ...(precise && { point }),
        };
        return [{ type: 'click', target: this.#buildTarget(draft, subject, option !== undefined), ...clickOptions }];
      }
      case 'hover':
        return [{ type: 'hover', target: buildTarget() }];
      case 'drag':
        return [
          {
            type: 'drag',
            target: buildTarget(),
            point: rawAction.point,
            to: this.#buildTarget(draft, rawAction.to),
            toPoint: rawAction.toPoint,
          },
        ];
      case 'text':
        return this.#buildTextActions(draft as ActionDraftOf<'text'>, buildTarget(), caption);
      case 'key':
        return [
          {
            type: 'press',
            ...buildOptionalTarget(),
            key: rawAction.key,
            ...(rawAction.modifiers.length > 0 && { modifiers: rawAction.modifiers }),
          },
        ];
      case 'select':
        return [
          {
            type: 'select',
            target: buildTarget(),
            value: toInputReference(
              this.registry.add(
                caption,
                { type: 'choice', default: rawAction.value, suggestions: rawAction.options },
                timestamp,
              ),
            ),
          },
        ];
      case 'toggle':
        return [{ type: 'toggle', target: buildTarget(), checked: rawAction.checked }];
      case 'upload': {
        const opener = this.#previous?.draft.subject?.description.fingerprint;
        const optionalTarget = buildOptionalTarget();
        const { name } = this.registry.add(
          caption || (opener && !subject ? getFingerprintCaption(opener) : ''),
          { type: 'file' },
          timestamp,
        );
        this.files[name] = rawAction.files;
        return [{ type: 'upload', ...optionalTarget, input: name }];
      }
      case 'scroll':
        return [
          { type: 'scroll', ...buildOptionalTarget(), ...(rawAction.x !== 0 && { x: rawAction.x }), y: rawAction.y },
        ];
      case 'goto':
        return [{ type: 'goto', url: this.registry.bindUrl(rawAction.url) }];
      case 'history':
        return [rawAction];
      case 'check':
        return [{ type: 'check', check: this.#buildCheck(rawAction, buildOptionalTarget().target) }];
      case 'read': {
        const name = generateUniqueName(
          rawAction.name ?? caption,
          new Set([...this.outputs, ...this.registry.inputs].map((variable) => variable.name)),
          'output',
        );
        this.outputs.push({ name, type: rawAction.as });
        return [{ type: 'read', target: buildTarget(), output: name }];
      }
    }
  }

  #buildCheck({ kind, text = '' }: ActionDraftOf<'check'>['rawAction'], target: Target | undefined): Check {
    if (kind === 'url') return { kind, url: this.registry.bindUrl(text.replace(/[?&][^?&]*~secret~.*/, '')) };
    if (kind === 'text' || !target)
      return { kind: 'text', ...(target && { target }), text: this.registry.bindCheckedText(text) };
    return kind === 'value' ? { kind, target, value: this.registry.bindText(text) } : { kind, target };
  }

  /** Adds an input for an option selected from a list, unless the option matches a typed value. */
  #addChoiceInput({ subject, startedAt: timestamp }: ActionDraft, listCaption: string | undefined): void {
    const { name, text } = subject?.description.fingerprint ?? {};
    const label = name ?? text;
    const { draft: opener, input: searchInput } = this.#previous ?? {};
    const searchText = hasActionType(opener, 'text') ? opener.rawAction.value : undefined;
    if (!label || label.length > MAX_OPTION_LENGTH || (searchText && containsWords(label, searchText))) return;
    // A label that contains a secret follows that secret's input; as a default it would be mask characters.
    if (normalizeMasks(label) !== label || isRedacted(label)) return;
    if (this.registry.plainValues.some((value) => value.length > 2 && value === label && this.#typedValues.has(value)))
      return;
    const openerCaption =
      opener?.subject && !(hasActionType(opener, 'click') && opener.rawAction.option)
        ? getFingerprintCaption(opener.subject.description.fingerprint)
        : '';
    const choiceInput = this.registry.add(
      listCaption ?? (openerCaption || 'choice'),
      { type: 'choice', default: label },
      timestamp,
    );
    if (searchInput && searchText && label.toLowerCase().includes(searchText.toLowerCase()))
      searchInput.prefixOf = choiceInput.name;
  }

  #getOrCreateInput(
    { rawAction, origin, startedAt: timestamp }: ActionDraftOf<'text'>,
    value: string | undefined,
    caption: string,
  ): Input {
    const { kind, twin: matchingEntry } = rawAction;
    if (value === undefined) {
      const secret = {
        type: 'secret',
        secret: true,
        ...(kind === 'code' && { oneTime: true }),
        ...(origin?.startsWith('http') && { origin }),
      } as const;
      return this.#inputsByEntry.get(matchingEntry ?? '') ?? this.registry.add(caption, secret, timestamp);
    }
    // Two fields of one form may be equal by coincidence. A value retyped after a submit reuses its input.
    const earlier = this.#typedValues.get(value);
    const isDistinctive = value.length > (/^[\d.,]+$/.test(value) ? 3 : 2);
    if (
      earlier &&
      isDistinctive &&
      (earlier.submitCount < this.#submitCount || CONFIRMATION_CAPTION_PATTERN.test(caption))
    )
      return earlier.input;
    const input = this.registry.add(
      caption,
      { type: kind === 'number' || kind === 'date' ? kind : 'text', default: value },
      timestamp,
    );
    this.#typedValues.set(value, { input, submitCount: this.#submitCount });
    return input;
  }

  #buildTextActions(draft: ActionDraftOf<'text'>, target: Target, caption: string): Action[] {
    const { mode, keys, entries } = draft.rawAction;
    // In an editor or a terminal, a trailing Enter is a key press, not part of the value.
    const endsWithEnter = mode === 'editor' && draft.rawAction.value?.endsWith('\n');
    const value = endsWithEnter ? draft.rawAction.value?.slice(0, -1) : draft.rawAction.value;
    const input = value === '' ? undefined : this.#getOrCreateInput(draft, value, caption);
    for (const entry of input ? entries : []) this.#inputsByEntry.set(entry, input as Input);
    if (input?.secret) this.registry.trackSecret(input, entries.at(-1) ?? '', draft.startedAt);
    if (mode === 'fill')
      return [{ type: 'fill', target, value: input ? toInputReference(input) : '', ...(keys && { keys }) }];
    const typeActions: Action[] = input
      ? [{ type: 'type', target, value: toInputReference(input), ...(mode === 'append' && { append: true }) }]
      : [];
    return endsWithEnter ? [...typeActions, { type: 'press', key: 'Enter' }] : typeActions;
  }
}
