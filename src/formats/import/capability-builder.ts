import { bindText, bindUrl } from '../../capability/bind.ts';
import { UsageError } from '../../capability/errors.ts';
import { generateUniqueName } from '../../capability/names.ts';
import { assignNodeIds, type NewStep } from '../../capability/node-ids.ts';
import { quoteTruncated } from '../../capability/parse-schema.ts';
import {
  type Action,
  type Capability,
  FORMAT_VERSION,
  type Input,
  type Reference,
  type Text,
} from '../../capability/schema.ts';
import { joinTextParts, type Values } from '../../capability/text.ts';
import { extractUrlSecrets, maskUrl } from '../../capability/url-secrets.ts';
import { isHttpUrl, validateCapability } from '../../capability/validate.ts';
import type { SecretKind } from '../../lexicon/secrets.ts';
import { detectImportedSecretKind, extractCaption } from './captions.ts';

/** A field as the file describes it. `caption` names the input; `context` is any other text about the field. */
export interface FieldDescription {
  caption: string;
  context?: string;
  type?: 'text' | 'choice';
}

/** The number of recent values searched for in later text. The limit keeps an import linear. */
const MAX_RECENT_VALUE_COUNT = 20;
/** A step may repeat a key, so a small file could otherwise grow into millions of actions. */
const MAX_ACTIONS = 100_000;
/** A shorter secret equals other text by coincidence. */
const MIN_DISTINCTIVE_SECRET_LENGTH = 6;
const BLANK_PAGE = /^(about:blank|(chrome|edge):\/\/(newtab|new-tab-page))\/?$/;
const PROSE_KEYS = new Set(['description', 'hint', 'notes']);

function createContentId(text: string): string {
  let [low, high] = [0x811c9dc5, 5381];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high, 33) ^ text.charCodeAt(index);
  }
  return [low, high].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}

/**
 * The same file must give the same id in every release: the id detects a repeated import, and a batch's progress file
 * stores it. So `by` and the difference between `ControlOrMeta` and `Control` are not hashed.
 */
function buildId(json: string, inputs: Input[]): string {
  const hashedJson = JSON.stringify(JSON.parse(json), (key, value) => {
    if (key === 'modifiers') return value.map((name: string) => name.replace('OrMeta', ''));
    return key === 'by' ? undefined : value;
  });
  return `imported-${createContentId(hashedJson + JSON.stringify(inputs))}`;
}

/** Accumulates the steps and inputs of an imported capability. */
export class CapabilityBuilder {
  readonly steps: NewStep[] = [];
  /** The 1-based number, in the file, of the step that is being read. */
  position = 1;
  /** The origin that the task is on, as far as the file tells. */
  origin?: string;
  private startUrl?: Text;
  private actionCount = 0;
  private readonly origins = new Set<string>();
  private readonly inputs = new Map<string, Input>();
  private readonly nameCounts = new Map<string, number>();
  private readonly variables = new Map<string, string>();
  private readonly secrets = new Map<string, string>();
  private readonly notes: string[] = [];
  private recentValues: [name: string, value: string][] = [];

  /** `findVariables` splits a text into literal parts, with a variable's name at each odd index. */
  constructor(private readonly findVariables: (text: string, inUrl: boolean) => string[] = (text) => [text]) {}

  get values(): Values {
    return { inputs: Object.fromEntries(this.recentValues), outputs: {} };
  }

  addNote(note: string): void {
    this.notes.push(note);
  }

  skipStep(kind: string, reason: string): void {
    this.addNote(`Step ${this.position} of the file (${kind.slice(0, 60)}) was not imported: ${reason}.`);
  }

  addStep(...actions: Action[]): void {
    this.actionCount += actions.length;
    if (this.actionCount > MAX_ACTIONS)
      throw new UsageError(`It comes to more than ${MAX_ACTIONS} actions.`, 'INVALID_CAPABILITY');
    if (actions.length) this.steps.push({ actions });
  }

  addFailedRunNote(): void {
    this.addNote('The run that wrote the file did not succeed, so its steps may not finish the task.');
  }

  addWait(ms: number): void {
    this.addStep({ type: 'wait', ms: Number.isNaN(ms) ? 1000 : Math.min(Math.max(ms, 0), 600_000) });
  }

  /** Replaces the input values in a check's expected `text` with references. */
  bindExpectedText(text: string): Text {
    const secret = this.secrets.get(text);
    return secret ? [{ input: secret }] : bindText(text, this.values);
  }

  setCurrentUrl(url: string): void {
    if (!isHttpUrl(url)) return;
    this.origin = new URL(url).origin;
    this.origins.add(this.origin);
  }

  /** The first URL becomes the start URL, and each later one a `goto` step. */
  addNavigation(rawUrl: string, tab?: number): void {
    const url = rawUrl.trim();
    if (BLANK_PAGE.test(url) && !this.steps.length) return;
    if (!isHttpUrl(url)) {
      // Skipping it would run the following steps on the wrong page.
      const urlDescription = `${quoteTruncated(maskUrl(url))}, which is not an http or https address`;
      throw new UsageError(
        `Step ${this.position} opens ${urlDescription}. Rote opens no others.`,
        'INVALID_CAPABILITY',
      );
    }
    this.setCurrentUrl(url);
    const text = this.bindUrl(url);
    if (this.startUrl === undefined && !this.steps.length) this.startUrl = text;
    else if (this.steps.length || JSON.stringify(text) !== JSON.stringify(this.startUrl)) {
      this.addStep({ type: 'goto', tab, url: text });
    }
  }

  /** Converts a typed or selected `text` to an input reference. The file's own variables become inputs instead. */
  bindValue(text: string, { caption, context = '', type = 'text' }: FieldDescription): Text {
    if (text === '') return '';
    const parts = this.findVariables(text, false);
    const secretKind = type === 'text' ? detectImportedSecretKind(`${caption} ${context}`, text) : undefined;
    // A password may happen to hold what looks like a variable, and the rest of it must not be kept.
    const isPassword = secretKind && parts.some((part, index) => index % 2 === 0 && part);
    if (parts.length > 1 && !isPassword) return this.bindVariables(parts, secretKind);
    const secretName = this.secrets.get(text);
    if (secretName && (secretKind || text.length >= MIN_DISTINCTIVE_SECRET_LENGTH)) return [{ input: secretName }];
    // A password's letters must not reach its input's name, even inside a longer word.
    const captionText = extractCaption(secretKind ? caption.replaceAll(text, ' ') : caption, text);
    const name = this.declareInput(
      captionText,
      secretKind ? this.createSecretInput(secretKind) : { type, default: text },
    );
    if (secretKind) this.secrets.set(text, name);
    else this.recentValues = [...this.recentValues.slice(1 - MAX_RECENT_VALUE_COUNT), [name, text]];
    return [{ input: name }];
  }

  declareInput(caption: string, input: Omit<Input, 'name'>, preferredName?: string): string {
    const base = preferredName ?? generateUniqueName(caption, new Set(), input.secret ? 'secret' : 'value');
    let count = this.nameCounts.get(base) ?? 1;
    while (this.inputs.has(count > 1 ? base + count : base)) count++;
    this.nameCounts.set(base, count);
    const name = count > 1 ? base + count : base;
    this.inputs.set(name, { name, ...input });
    return name;
  }

  /** Rewrites the file's variables in `text` as `{name}`, and redacts recent secrets. */
  formatDescription(text: string): string {
    return this.findVariables(this.redactRecentSecrets(text), false)
      .map((part, index) => (index % 2 ? `{${this.variables.get(part) ?? part}}` : part))
      .join('');
  }

  build({ name, description, model }: { name: string; description?: string; model?: string }): Capability {
    if (!this.steps.length && this.startUrl === undefined) {
      throw new UsageError(
        ['The file has no step that Rote can import.', ...this.notes.slice(0, 3)].join(' '),
        'INVALID_CAPABILITY',
      );
    }
    const { startUrl, steps, notes } = this;
    if (startUrl === undefined)
      this.addNote('The file names no start page, so a run starts on the page that is showing.');
    const redact = this.createSecretRedactor();
    // Truncate after redacting, since a truncated password would no longer match.
    const text = JSON.stringify({ description, model, startUrl, steps, notes }, (key, value) => {
      if (key === 'notes') return notes.length ? notes.map((note) => redact(note).slice(0, 2000)) : undefined;
      if (key === 'selectors')
        return value?.filter((chain: string[]) => chain.every((part) => redact(part, true) === part));
      return PROSE_KEYS.has(key) && typeof value === 'string' ? redact(value).slice(0, 2000) : value;
    });
    const inputs = [...this.inputs.values()];
    const fields = JSON.parse(text);
    return validateCapability({
      format: 'rote',
      version: FORMAT_VERSION,
      id: buildId(text, inputs),
      name: redact(name).trim().slice(0, 120) || 'Imported task',
      origins: [...this.origins],
      inputs,
      outputs: [],
      checks: [],
      outcomes: [],
      ...fields,
      steps: assignNodeIds(fields.steps),
    });
  }

  private redactRecentSecrets(text: string): string {
    const latest = [...this.secrets]
      .slice(-MAX_RECENT_VALUE_COUNT)
      .filter(([value]) => value.length >= MIN_DISTINCTIVE_SECRET_LENGTH);
    return latest.reduce((rest, [value, name]) => rest.replaceAll(value, `{${name}}`), text);
  }

  private createSecretRedactor(): (text: string, onlyDistinctive?: boolean) => string {
    const values = [...this.secrets.keys()].filter((value) => value.length < 2000).sort((a, b) => b.length - a.length);
    if (!values.length) return (text) => text;
    const toPattern = (value: string): string =>
      value.length < MIN_DISTINCTIVE_SECRET_LENGTH ? `(?<!\\w)${RegExp.escape(value)}(?!\\w)` : RegExp.escape(value);
    const secretPattern = new RegExp(values.map(toPattern).join('|'), 'g');
    return (text, onlyDistinctive) =>
      text.replace(secretPattern, (value) =>
        onlyDistinctive && value.length < MIN_DISTINCTIVE_SECRET_LENGTH ? value : `{${this.secrets.get(value)}}`,
      );
  }

  private createSecretInput(secretKind: SecretKind): Omit<Input, 'name'> {
    const originField = this.origin && { origin: this.origin };
    return { type: 'secret', secret: true, ...(secretKind === 'code' && { oneTime: true }), ...originField };
  }

  private bindVariables(parts: string[], fieldSecretKind?: SecretKind, as?: 'url'): (string | Reference)[] {
    return parts.flatMap((part, index): (string | Reference)[] => {
      if (index % 2 === 0) return part ? [part] : [];
      const secretKind = fieldSecretKind ?? detectImportedSecretKind(part, '');
      const validName = /^\p{L}[\p{L}\p{N}_]{0,60}$/u.test(part) ? part : undefined;
      const input = this.variables.get(part) ?? this.declareInput(part, { type: 'text' }, validName);
      if (secretKind) this.inputs.set(input, { name: input, ...this.createSecretInput(secretKind) });
      this.variables.set(part, input);
      return [{ input, as }];
    });
  }

  private bindUrl(url: string): Text {
    const pieces = this.bindVariables(this.findVariables(url, true), undefined, 'url');
    const extracted =
      maskUrl(url) === url ? { url: pieces, inputs: [] } : extractUrlSecrets(pieces, this.inputs.keys());
    for (const input of extracted.inputs) this.inputs.set(input.name, input);
    const parts = [extracted.url]
      .flat()
      .flatMap((part) => (typeof part === 'string' ? bindUrl(part, this.values) : part));
    return joinTextParts(parts);
  }
}
