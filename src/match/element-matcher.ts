import type { Fingerprint } from '../capability/fingerprint.ts';
import type { DerivedFacts, ElementQuery, ElementTraits, EntityKey, LocatePurpose } from '../capability/query.ts';
import { normalizeForMatching } from '../util/text-matching.ts';
import { isSimilarityAtLeast } from './context-similarity.ts';
import {
  findDataColumn,
  findQuotedColumn,
  hasSameNameTemplate,
  keepsCommandWords,
  respellKeys,
  scoreKeys,
} from './entity-keys.ts';
import { buildExpectedElement, type ExpectedElement, type PageFacts } from './expected-element.ts';
import { areNamesEquivalent, extractTerms, isActionOnlyName, isActionTerm } from './name-comparison.ts';
import { belongsToOtherEntity, getRejectionReason, isDifferentElement } from './rejection-rules.ts';
import type { Rejection, RejectionReason } from './rejections.ts';
import { hasUnchangedRowFields, isInRecordedSiblingRow, requiresRowKey, scoreRowFields } from './row-fields.ts';
import {
  compareDisplayNames,
  compareKinds,
  getControlFamily,
  getDisplayName,
  getEntityText,
  getScoreWithoutNeighbours,
  isFieldLike,
  type MatchEvidence,
  scoreCandidate,
} from './scoring.ts';

export interface Candidate {
  traits: ElementTraits;
  visible: boolean;
  xpath: string;
}

export type MatchResult<T> = ({ status: 'found'; candidate: T } | { status: 'ambiguous' | 'missing' }) & {
  /** Every candidate but the one that was found. Computed on demand. */
  listRejections(): Rejection<T>[];
};

/** The minimum score difference between the best candidate and the runner-up. */
const MIN_SCORE_MARGIN = 8;
/** The minimum neighbour similarity for a submit button that has moved within its form. */
const MIN_SUBMIT_NEIGHBOUR_SCORE = 0.5;
const TEXT_FIELDS = ['tag', 'role', 'name', 'text', 'label', 'row', 'section'] as const;
const RELATIONS_REQUIRING_IDENTIFIER = ['unrelated', 'opposed', 'renumbered'];
const IDENTIFYING_ATTRIBUTES = ['href', 'src', 'name', 'id', 'aria-haspopup'];

const isSameText = (a: ElementTraits, b: ElementTraits): boolean => TEXT_FIELDS.every((field) => a[field] === b[field]);

/** Scores a page's elements against one recorded element. */
export class ElementMatcher {
  private readonly expected: ExpectedElement;
  private readonly fingerprint: Fingerprint;
  private readonly xpath: string;
  readonly keys: EntityKey[];
  /** The keys that occur in the element's own name. The rest of the name may differ. */
  private readonly ownKeys: EntityKey[];
  /** The element's column index, if its name is row data and so varies with the input. */
  private readonly dataColumn: number | undefined;
  /** The column index, if that row data is only part of the name. */
  private readonly quotedColumn: number | undefined;

  constructor(
    { xpath, fingerprint, keys, newValues, sendsWrite }: ElementQuery & { fingerprint: Fingerprint },
    purpose: LocatePurpose,
    page: PageFacts,
  ) {
    this.fingerprint = fingerprint;
    this.xpath = xpath;
    // An empty value identifies nothing, so the fingerprint must then match as recorded.
    this.keys = keys.filter((key) => key.value);
    const ownFields = isFieldLike(fingerprint) && !fingerprint.name ? ['text', 'label'] : ['name', 'text'];
    this.ownKeys = this.keys.filter(({ field }) => ownFields.includes(field));
    this.dataColumn = this.ownKeys.length ? undefined : findDataColumn(fingerprint, this.keys);
    this.quotedColumn = this.ownKeys.length ? undefined : findQuotedColumn(fingerprint, this.keys);
    this.expected = { ...buildExpectedElement(fingerprint, this.keys, purpose, page, newValues), sendsWrite };
  }

  get hasKeys(): boolean {
    return this.expected.hasKeys;
  }

  /** True if an input selects the list item, so the element may be at any position in the list. */
  get allowsAnyPosition(): boolean {
    // Under a keyed heading, a control that has its own row is still identified by that row.
    return this.hasKeys && !this.expected.traits.row;
  }

  /** True if `candidate` is exactly as recorded. Neighbours count only if a duplicate was otherwise identical. */
  isUnchanged(candidate: ElementTraits, getSurroundings: () => ElementTraits): boolean {
    if (this.hasKeys || !this.isIndistinguishable(candidate) || !hasUnchangedRowFields(this.fingerprint, candidate))
      return false;
    if (!this.expected.duplicates.some((duplicate) => this.isIndistinguishable(duplicate))) return true;
    return String(getSurroundings().neighbours) === String(this.fingerprint.neighbours);
  }

  /** True if `candidate` has only harmless changes, so accepting it does not count as a heal. */
  isIntact(candidate: ElementTraits): boolean {
    const { kind, words: nameComparison, label, section, row, shared } = this.scoreCandidate(candidate);
    const { traits, mustMatchRow, purpose } = this.expected;
    const showsValue = /cell$/.test(traits.role ?? '') || traits.attributes?.['aria-haspopup'] === 'listbox';
    const hasSameName = nameComparison
      ? nameComparison.relation === 'same' || nameComparison.relation === 'countChanged' || showsValue
      : !getDisplayName(traits) && (this.ownKeys.length > 0 || !getDisplayName(candidate));
    const hasSameLabel = !isFieldLike(traits) || !traits.label || areNamesEquivalent(label) || shared.length > 0;
    const hasSameSection =
      section !== 'other' || shared.length > 0 || this.hasKeys || row === 'same' || purpose === 'read';
    return (
      kind === 'same' &&
      hasSameName &&
      hasSameLabel &&
      hasSameSection &&
      (!mustMatchRow || isSimilarityAtLeast(row, 'steady'))
    );
  }

  /** A cheap prefilter: false if `ownTraits` already exclude the element, so its context need not be read. */
  mayMatch(ownTraits: ElementTraits): boolean {
    const { traits } = this.expected;
    if (compareKinds(traits, ownTraits) === 'other') return false;
    if (isFieldLike(ownTraits) && (!ownTraits.name || ownTraits.name === ownTraits.attributes?.placeholder))
      return true;
    if (this.dataColumn !== undefined || this.quotedColumn !== undefined) return true;
    if (this.ownKeys.length) return scoreKeys(this.fingerprint, ownTraits, this.ownKeys) > 0;
    const relation = compareDisplayNames(traits, ownTraits)?.relation;
    if (!RELATIONS_REQUIRING_IDENTIFIER.includes(relation ?? '') || /cell$/.test(traits.role ?? '')) return true;
    if (ownTraits.derived?.icon && ownTraits.derived.icon === traits.derived?.icon) return true;
    return IDENTIFYING_ATTRIBUTES.some(
      (name) => ownTraits.attributes?.[name] && ownTraits.attributes[name] === traits.attributes?.[name],
    );
  }

  containsKeys(candidate: ElementTraits): boolean {
    return !this.hasKeys || scoreKeys(this.fingerprint, candidate, this.keys) > 0;
  }

  /** The score used to choose which elements to read in full. */
  getRankingScore(candidate: ElementTraits): number {
    return this.scoreCandidate(candidate).score + 100 * this.scoreEntity(candidate);
  }

  /** Returns why `candidate` cannot be the recorded element, or undefined. */
  getRejectionReason(
    candidate: ElementTraits,
    isAtRecordedPath = false,
    evidence: MatchEvidence = this.scoreCandidate(candidate),
  ): RejectionReason | undefined {
    if (!this.containsKeys(candidate) || belongsToOtherEntity(this.expected, candidate)) return 'other-entity';
    if (this.hasKeys && this.isInOtherList(candidate, evidence)) return 'other-section';
    if (!this.ownKeys.length) return getRejectionReason(this.expected, candidate, evidence, isAtRecordedPath);
    // Any text may mention the value. Only a control, or an element with the recorded markup, represents it.
    const isMention =
      this.fingerprint.tag &&
      getControlFamily(candidate) === 'plain' &&
      (candidate.tag !== this.fingerprint.tag || (!evidence.classes && candidate.attributes?.class));
    if (evidence.kind === 'other' || isMention || (candidate.role === 'heading' && this.fingerprint.role !== 'heading'))
      return 'other-kind';
    const isOther = this.isOtherCommand(candidate) || !keepsCommandWords(this.fingerprint, candidate, this.ownKeys);
    return isOther ? 'other-meaning' : undefined;
  }

  /** True if `candidate` is known to be a different element, not merely unrecognised. The model may not choose it. */
  isExcluded(candidate: ElementTraits): boolean {
    if (!this.containsKeys(candidate) || belongsToOtherEntity(this.expected, candidate)) return true;
    if (
      this.getRejectionReason(candidate) === 'other-section' &&
      this.expected.page.hasSection(this.fingerprint.section ?? '')
    )
      return true;
    return this.ownKeys.length
      ? this.getRejectionReason(candidate) !== undefined
      : isDifferentElement(this.expected, candidate, this.scoreCandidate(candidate));
  }

  /** `isSameControl` returns true for two candidates that are parts of one control, and so do not compete. */
  selectBestMatch<T extends Candidate>(candidates: T[], isSameControl: (a: T, b: T) => boolean): MatchResult<T> {
    const isSameList = candidates.some(({ traits }) => isInRecordedSiblingRow(this.expected, traits));
    const lacksRowKey = ({ traits }: T): boolean =>
      requiresRowKey(this.expected, isSameList) && !scoreRowFields(this.expected.traits, traits);
    const scored = candidates.map((candidate) => {
      const evidence = this.scoreCandidate(candidate.traits);
      const reason =
        this.getRejectionReason(candidate.traits, candidate.xpath === this.xpath, evidence) ??
        (lacksRowKey(candidate) ? 'other-entity' : undefined) ??
        (this.mayBeOtherSubmit(candidate, evidence) ? 'other-section' : undefined);
      return {
        candidate,
        evidence,
        score: evidence.score,
        reason,
        fit: reason ? 0 : this.scoreEntity(candidate.traits),
      };
    });
    const listRejections = (tied: T[] = [], found?: T): Rejection<T>[] =>
      scored.flatMap(({ candidate, reason, score }) =>
        candidate === found
          ? []
          : { candidate, score, reason: reason ?? (tied.includes(candidate) ? 'tied' : 'outranked') },
      );
    const eligible = scored.filter(({ reason }) => !reason);
    const bestFit = Math.max(...eligible.map(({ fit }) => fit));
    const ranked = eligible.filter(({ fit }) => fit === bestFit).sort((a, b) => b.score - a.score);
    const [top] = ranked;
    if (!top) return { status: 'missing', listRejections };
    // A hidden element wins only if no visible one has the same name.
    const getNormalizedName = (candidate: Candidate): string =>
      normalizeForMatching(getDisplayName(candidate.traits) ?? '');
    const visibleDuplicate = ranked.find(
      ({ candidate }) => candidate.visible && getNormalizedName(candidate) === getNormalizedName(top.candidate),
    );
    const best =
      visibleDuplicate && (getNormalizedName(top.candidate) || top.score - visibleDuplicate.score < MIN_SCORE_MARGIN)
        ? visibleDuplicate
        : top;
    // An item must not win just because it is first in the list, and so nearest to the heading.
    const isOtherEntry = ({ candidate, evidence }: typeof best): boolean =>
      !this.expected.duplicates.length &&
      !isSimilarityAtLeast(best.evidence.row, 'changed') &&
      [best.candidate, candidate].every(
        ({ traits }) =>
          getEntityText(traits) && (traits.role !== 'link' || isActionOnlyName(getNormalizedName(candidate))),
      ) &&
      getScoreWithoutNeighbours(best.evidence) - getScoreWithoutNeighbours(evidence) < MIN_SCORE_MARGIN;
    const finalists = ranked
      .filter((entry) => best.score - entry.score < MIN_SCORE_MARGIN || isOtherEntry(entry))
      .filter(({ candidate }) => candidate.visible || !best.candidate.visible)
      .map(({ candidate }) => candidate)
      .filter((candidate) => candidate === best.candidate || !isSameControl(candidate, best.candidate));
    // The best candidate may be any of the recorded duplicates that were indistinguishable.
    const couldBeDuplicate = (duplicate: ElementTraits): boolean =>
      duplicate.derived?.rowLabel === best.candidate.traits.derived?.rowLabel &&
      (this.scoreEntity(duplicate) === bestFit || this.hasKeys) &&
      scoreCandidate(duplicate, best.candidate.traits).score > best.score - 1;
    const isUnambiguous =
      finalists.length === 1 &&
      (best.candidate.xpath === this.xpath || !this.expected.duplicates.some(couldBeDuplicate));

    const candidate = isUnambiguous
      ? finalists[0]
      : (this.selectRecordedEntry(finalists) ?? this.selectByPosition(finalists));
    return candidate
      ? { status: 'found', candidate, listRejections: () => listRejections([], candidate) }
      : { status: 'ambiguous', listRejections: () => listRejections(finalists) };
  }

  /** Scores how closely `candidate` contains the entity's identifying values. Only the top scorers are compared. */
  private scoreEntity(candidate: ElementTraits): number {
    return scoreKeys(this.fingerprint, candidate, this.keys) + scoreRowFields(this.expected.traits, candidate);
  }

  /** Breaks a tie on keys: returns the recorded item if the other `finalists` are all recorded look-alikes. */
  private selectRecordedEntry<T extends Candidate>(finalists: T[]): T | undefined {
    if (!this.allowsAnyPosition) return undefined;
    const { lookAlikes = [] } = this.fingerprint;
    const isKnown = ({ traits }: T): boolean => lookAlikes.some((other) => isSameText(other, traits));
    const [chosen, ...others] = finalists.filter((candidate) => !isKnown(candidate));
    return chosen && !others.length && isSameText(this.fingerprint, chosen.traits) ? chosen : undefined;
  }

  /** Position decides only among elements that were indistinguishable when recorded, such as a form's blank rows. */
  private selectByPosition<T extends Candidate>(finalists: T[]): T | undefined {
    const duplicates = this.expected.duplicates.filter((duplicate) => this.isIndistinguishable(duplicate));
    const [first] = finalists as [T];
    if (!duplicates.length || !finalists.every(({ traits }) => isSameText(traits, first.traits))) return undefined;
    // Rows that share the recorded key but now differ in another field are different records.
    const rowValues = new Set(finalists.map(({ traits }) => String(traits.derived?.rowFields?.values)));
    if (
      rowValues.size > 1 &&
      !isFieldLike(first.traits) &&
      requiresRowKey(this.expected) &&
      !hasUnchangedRowFields(this.expected.traits, first.traits)
    )
      return undefined;
    const candidateAtPath = finalists.find(({ xpath }) => xpath === this.xpath);
    if (candidateAtPath || finalists.length !== duplicates.length + 1) return candidateAtPath;
    const steps = this.xpath.split('/').reverse();
    const getCommonSuffixLength = ({ xpath }: T): number =>
      xpath
        .split('/')
        .reverse()
        .findIndex((step, index) => step !== steps[index]);
    const [best, next] = finalists.toSorted((a, b) => getCommonSuffixLength(b) - getCommonSuffixLength(a)) as [T, T];
    return getCommonSuffixLength(best) > getCommonSuffixLength(next) ? best : undefined;
  }

  /** True if `other` has the recorded element's text and identifiers. */
  private isIndistinguishable(other: ElementTraits): boolean {
    const { traits } = this.expected;
    const hasName = getDisplayName(traits) !== undefined;
    const isCompared = (name: string): boolean => !hasName || (name !== 'class' && name !== 'title');
    const attributes = Object.entries(traits.attributes ?? {});
    const { rowFields, inSearch, ...facts } = traits.derived ?? {};
    return (
      isSameText(traits, other) &&
      attributes.every(([name, value]) => !isCompared(name) || other.attributes?.[name] === value) &&
      Object.entries(facts).every(([name, value]) => other.derived?.[name as keyof DerivedFacts] === value)
    );
  }

  /** A flat form may end each section with an identical submit button. Only the adjacent fields distinguish them. */
  private mayBeOtherSubmit({ xpath }: Candidate, { neighbours, shared }: MatchEvidence): boolean {
    const { type, neighbours: recorded = [] } = this.expected.traits;
    const getFormPath = (path: string): string | undefined => /^(.*\/form\[\d+\])\/[^/]+$/.exec(path)?.[1];
    const isSibling =
      xpath !== this.xpath && getFormPath(xpath) !== undefined && getFormPath(xpath) === getFormPath(this.xpath);
    const lacksIdentifier = shared.every((name) => name === 'name' || name === 'value');
    return (
      type === 'submit' &&
      isSibling &&
      lacksIdentifier &&
      recorded.length > 2 &&
      neighbours < MIN_SUBMIT_NEIGHBOUR_SCORE
    );
  }

  /** The entity may be in several lists, such as "Pending" and "Approved". Groups in a menu or index are one list. */
  private isInOtherList(candidate: ElementTraits, { section }: MatchEvidence): boolean {
    const recorded = this.expected.traits.section ?? '';
    return (
      section === 'other' &&
      candidate.role !== 'option' &&
      recorded.length > 2 &&
      this.expected.page.hasSection(recorded)
    );
  }

  /** "Edit Ann" may become "Edit Ann Lee", and never "Delete Ann". */
  private isOtherCommand(candidate: ElementTraits): boolean {
    const [expectedName = '', candidateName = ''] = [this.fingerprint, candidate].map((traits) =>
      this.ownKeys.reduce(
        (text, { value }) => text.replaceAll(normalizeForMatching(value), ' '),
        normalizeForMatching(respellKeys(getDisplayName(traits) ?? '', this.ownKeys)),
      ),
    );
    const [expectedVerb = '', candidateVerb = ''] = [extractTerms(expectedName)[0], extractTerms(candidateName)[0]];
    if (isActionTerm(expectedVerb) && isActionOnlyName(expectedName)) return expectedVerb !== candidateVerb;
    return (
      isActionTerm(candidateVerb) &&
      isActionOnlyName(candidateName) &&
      !extractTerms(expectedName).includes(candidateVerb)
    );
  }

  private scoreCandidate(candidate: ElementTraits): MatchEvidence {
    const { traits } = this.expected;
    const isSameCell = this.dataColumn !== undefined && findDataColumn(candidate, this.keys) === this.dataColumn;
    if (isSameCell)
      return scoreCandidate(traits, {
        ...candidate,
        name: traits.name,
        text: traits.text,
        ...(isFieldLike(traits) && { label: traits.label }),
      });
    const isSameName =
      this.quotedColumn !== undefined && hasSameNameTemplate(this.fingerprint, candidate, this.quotedColumn);
    return scoreCandidate(traits, isSameName ? { ...candidate, name: traits.name } : candidate);
  }
}
