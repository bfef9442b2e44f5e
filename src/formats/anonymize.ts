/**
 * Removes the page text that may describe a record, such as a member's name or balance, from a capability that is to be
 * shared. No word list can tell such text from a heading, so all of it goes, except what names an element or selects it
 * from a list. A cell that replay compares becomes a short digest, which keeps the comparison as strict as it was.
 */
import { getKeyReferences } from '../capability/bind.ts';
import { findDuplicates } from '../capability/erase-values.ts';
import type { Fingerprint } from '../capability/fingerprint.ts';
import { SECRET_MASK } from '../capability/masks.ts';
import type { Capability, StoredFingerprint, Text } from '../capability/schema.ts';
import { formatText, getReferences, joinTextParts, mapLiterals } from '../capability/text.ts';
import { mapFields, mapFingerprint, mapTexts } from '../capability/walk.ts';
import { CELL_DIGEST_PATTERN, computeCellDigest, getStableCells } from '../match/context-similarity.ts';
import { findDataColumn, findQuotedColumn } from '../match/entity-keys.ts';
import { compareNames, differsOnlyInNumbers, isActionOnlyName } from '../match/name-comparison.ts';
import { isRedacted } from '../match/redacted-text.ts';
import { isCommand, isFieldLike } from '../match/scoring.ts';
import { CELL_SEPARATOR, containsWords } from '../util/text-matching.ts';

type Traits = Omit<StoredFingerprint, 'lookAlikes'>;

const WORD_PATTERN = /[\p{L}\p{M}\p{N}]+/gu;
const MASK_RUN_PATTERN = new RegExp(`${SECRET_MASK}(?:[^\\p{L}\\p{N}•|]{0,2}${SECRET_MASK})+`, 'gu');
/** Two or more capitalized words. */
const PROPER_NAME_PATTERN = /\p{Lu}[\p{Ll}\p{M}'’-]+(?: \p{Lu}[\p{Ll}\p{M}'’-]+)+/gu;

const toPlain = (text: Text | undefined): string => formatText(text ?? '');
const getName = ({ name, text }: Traits): string => toPlain(name ?? text);

/** Masks the words of `text`, except those that `isKept` accepts. */
const maskWords = (text: string, isKept: (word: string) => boolean): string =>
  text.replace(WORD_PATTERN, (word) => (isKept(word) ? word : SECRET_MASK)).replace(MASK_RUN_PATTERN, SECRET_MASK);

function splitBoundCells(text: Text): Text[] {
  const cells: Exclude<Text, string>[] = [[]];
  for (const part of [text].flat()) {
    const [first = '', ...rest] = typeof part === 'string' ? part.split(CELL_SEPARATOR) : [part];
    cells.at(-1)?.push(first);
    cells.push(...rest.map((piece) => [piece]));
  }
  return cells.map(joinTextParts);
}

const mapCells = (text: Text, map: (cell: Text, index: number) => Text): Text =>
  joinTextParts(splitBoundCells(text).flatMap((cell, index) => [index ? CELL_SEPARATOR : '', map(cell, index)].flat()));

/** True if the label is the text of the item around a command, and not a caption. */
const hasItemLabel = (traits: Traits): boolean =>
  isCommand(traits as Fingerprint) || (traits.role === 'link' && isActionOnlyName(getName(traits)));

/** The texts by which the user chose the element among its duplicates. They are part of the task. */
function listSelectingCells(fingerprint: StoredFingerprint): Set<string> {
  if (getKeyReferences(fingerprint).length) return new Set();
  const duplicates = findDuplicates(fingerprint);
  const texts = (['row', 'label', 'section'] as const).flatMap((field) => {
    const text = toPlain(fingerprint[field]);
    const others = duplicates.map((other) => toPlain(other[field])).filter((other) => other && other !== text);
    const needsAmounts = others.some((other) => getStableCells(other).join() === getStableCells(text).join());
    return others.length
      ? text.split(CELL_SEPARATOR).filter((cell) => needsAmounts || getStableCells(cell).length)
      : [];
  });
  return new Set(texts);
}

class FingerprintAnonymizer {
  readonly #fingerprint: StoredFingerprint;
  readonly #selectingCells: Set<string>;
  /** An input selects the row, so none of its other cells is compared. */
  readonly #hasKeyedRow: boolean;
  /** The cell that the element's name is or quotes, if an input selects the row. */
  readonly #quotedCell: string | undefined;

  constructor(fingerprint: StoredFingerprint) {
    const plain = mapFingerprint(fingerprint, formatText) as Fingerprint;
    const keys = getKeyReferences(fingerprint).map(({ field, reference }) => ({
      field,
      value: formatText([reference]),
    }));
    const hasOwnKey = keys.some(({ field }) => field === 'name' || field === 'text');
    const column = hasOwnKey ? undefined : (findDataColumn(plain, keys) ?? findQuotedColumn(plain, keys));
    this.#fingerprint = fingerprint;
    this.#selectingCells = listSelectingCells(fingerprint);
    this.#hasKeyedRow = keys.some(({ field }) => field !== 'section');
    this.#quotedCell = column === undefined ? undefined : plain.row?.split(CELL_SEPARATOR)[column];
  }

  anonymize(): StoredFingerprint {
    const { lookAlikes, ...traits } = this.#fingerprint;
    const anonymized = this.#anonymizeTraits(traits, (name) => this.#anonymizeOwnName(name));
    const mapLookAlike = (other: Traits): Traits => {
      const { derived, ...rest } = this.#anonymizeTraits(other, (name) => this.#anonymizeOtherName(name, other));
      const rowLabel = derived?.rowLabel;
      const isOtherLabel = rowLabel !== undefined && toPlain(rowLabel) !== toPlain(traits.derived?.rowLabel);
      return { ...rest, derived: isOtherLabel ? { ...derived, rowLabel: this.#anonymizeContext(rowLabel) } : derived };
    };
    return { ...anonymized, lookAlikes: lookAlikes?.map(mapLookAlike) };
  }

  /** A word that the look-alikes have too is the page's, and not the record's. */
  #isSharedWord(word: string): boolean {
    const others = this.#fingerprint.lookAlikes?.filter((other) => other.row !== undefined || !this.#fingerprint.row);
    const getTexts = (other: Traits): string => `${getName(other)} ${toPlain(other.row)}`;
    return (others?.filter((other) => containsWords(getTexts(other), word)).length ?? 0) > (others?.length ?? 0) / 2;
  }

  #anonymizeTraits(traits: Traits, anonymizeName: (name: Text) => Text): Traits {
    const copy = { ...traits };
    for (const field of ['name', 'text'] as const) if (copy[field]) copy[field] = anonymizeName(copy[field]);
    if (copy.row) copy.row = this.#anonymizeContext(copy.row, this.#hasKeyedRow);
    if (copy.label && hasItemLabel(traits)) copy.label = this.#anonymizeContext(copy.label, this.#hasKeyedRow);
    if (copy.section) copy.section = this.#anonymizeContext(copy.section);
    copy.neighbours = copy.neighbours?.flatMap((text) =>
      typeof text !== 'string' ? [] : CELL_DIGEST_PATTERN.test(text) ? text : computeCellDigest(text),
    );
    if (copy.attributes && (this.#hasKeyedRow || getName(copy) !== getName(traits))) {
      const isRecordData = ([name, value]: [string, Text]): boolean =>
        /^(?:href|src|title|alt|value)$/.test(name) && !getReferences(value).length && value !== copy.name;
      copy.attributes = Object.fromEntries(Object.entries(copy.attributes).filter((entry) => !isRecordData(entry)));
    }
    return copy;
  }

  #anonymizeContext(text: Text, isKeyedRow = false): Text {
    const ownName = getName(this.#fingerprint);
    return mapCells(text, (cell, index) => {
      if (typeof cell !== 'string')
        // "{user}@example.test" keeps its domain, which shows that the value may be part of a longer token.
        return mapLiterals(cell, (literal) =>
          literal.replace(
            /^([-._@]\S+)?(.*)$/s,
            (_, suffix = '', rest) => suffix + maskWords(rest, (word) => this.#isSharedWord(word)),
          ),
        );
      const isKept = this.#selectingCells.has(cell) || (cell === ownName && cell !== this.#quotedCell);
      if (isKept || isRedacted(cell) || CELL_DIGEST_PATTERN.test(cell)) return cell;
      if (isKeyedRow) return computeCellDigest(cell === this.#quotedCell ? 'quoted cell' : `column ${index}`);
      if (/\p{L}/u.test(cell) && isActionOnlyName(cell)) return cell;
      // An amount, a date or a status is compared only in a row that has nothing else.
      const isCompared = getStableCells(cell).length > 0 || !getStableCells(toPlain(text)).length;
      return isCompared ? computeCellDigest(cell) : SECRET_MASK;
    });
  }

  /** Beside an input's value, only a command's own words identify the element. */
  #anonymizeOwnName(name: Text): Text {
    if (typeof name === 'string')
      return this.#quotedCell ? name.replace(this.#quotedCell, computeCellDigest('quoted cell')) : name;
    const isCommandName = isCommand(this.#fingerprint as Fingerprint) || isFieldLike(this.#fingerprint as Fingerprint);
    const keyIndex = name.findIndex((part) => typeof part !== 'string');
    return name.map((part, index) => {
      if (typeof part !== 'string' || (isCommandName && index < keyIndex)) return part;
      return maskWords(part, (word) => this.#isSharedWord(word) || (isCommandName && !/^[\p{Lu}\d]/u.test(word)));
    });
  }

  /** A command or a field outside any list is the page's. Another name may be a record's. */
  #anonymizeOtherName(name: Text, other: Traits): Text {
    const ownName = getName(this.#fingerprint);
    const isControl = isCommand(other as Fingerprint) || isFieldLike(other as Fingerprint);
    const isPageControl = isControl && (!other.row || other.row === this.#fingerprint.row);
    const plainName = toPlain(name);
    if (isPageControl || isActionOnlyName(plainName)) return name;
    if (!this.#hasKeyedRow && (plainName === ownName || differsOnlyInNumbers(compareNames(ownName, plainName))))
      return name;
    const isKept = (word: string): boolean =>
      containsWords(toPlain(this.#anonymizeOwnName(this.#fingerprint.name ?? ownName)), word);
    const masked = maskWords(plainName, isKept);
    // The digest keeps it from becoming a duplicate of the element.
    return masked === plainName ? masked : masked.replace(SECRET_MASK, computeCellDigest(plainName));
  }
}

export function anonymizeCapability(capability: Capability): Capability {
  const contextTexts = new Set<string>();
  mapTexts(capability, (text, { kind }) => {
    if (kind === 'target') contextTexts.add(formatText(text));
    return text;
  });
  const context = [...contextTexts].join('\n');
  // A message keeps its wording, which is the evidence of success. A name in it is one that the page showed elsewhere.
  const maskNames = (literal: string): string =>
    literal.replace(PROPER_NAME_PATTERN, (name) => {
      const words = name.split(' ');
      const start = words.slice(0, -1).findIndex((_, index) => context.includes(words.slice(index).join(' ')));
      const rest = literal.replace(words.slice(start).join(' '), '');
      return start < 0 || !/\p{L}/u.test(rest) ? name : [...words.slice(0, start), SECRET_MASK].join(' ');
    });
  const maskMessage = (message: Text): Text => mapLiterals(message, maskNames);
  const withoutNames = mapFields(
    mapFields(capability, /^confirmation$/, maskMessage),
    /^(?:warnings|texts|messages)$/,
    (messages: Text[]) => messages.map(maskMessage),
  );
  // A value's caption may be the line above it, and that may be the record's name.
  const withoutCaptions = mapFields(withoutNames, /^caption$/, (caption: Text) =>
    typeof caption === 'string' && !CELL_DIGEST_PATTERN.test(caption) ? computeCellDigest(caption) : caption,
  );
  return mapFields(withoutCaptions, /^fingerprint$/, (fingerprint: StoredFingerprint) =>
    JSON.parse(JSON.stringify(new FingerprintAnonymizer(fingerprint).anonymize())),
  );
}
