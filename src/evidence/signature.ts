/** Checks whether a commit changed the page in this run as its success signature says it did in the recording. */

import type { Signature, Text, ValueLocation } from '../capability/schema.ts';
import { resolveText, type Values } from '../capability/text.ts';
import { showsValue } from '../util/value-matching.ts';
import {
  countRowsShowing,
  findOtherStatus,
  findTruncatedCell,
  hasIncrementedCounter,
  hasRemovedRow,
} from './list-changes.ts';
import { hasEqualCounts, type MessageContext, matchesMessage } from './message-matching.ts';
import { findAddedLines, isSentence, type Line, type Snapshot } from './snapshot.ts';
import { findValueMismatch } from './value-trace.ts';

/** More new lines than this are a new view, whose text depends on the record. */
export const MAX_STATUS_LINE_COUNT = 3;
/** A list with this many rows may be paged, so a new row need not be on the page that is showing. */
const MIN_PAGED_ROW_COUNT = { sameView: 5, newView: 10 };
const MAX_QUOTED_LENGTH = 200;

export interface ObservedCommit {
  before: Snapshot;
  after: Snapshot;
  values: Values;
  /** The page showed the recorded confirmation. */
  confirmed: boolean;
  /** The recorded confirmation, which may have moved into an alert. */
  confirmation?: Text;
  /** The page went to another path, as it did in the recording. */
  navigated: boolean;
}

export const isMessage = ({ area }: Line): boolean => area === 'message' || area === 'alert';
const hasLetters = ({ text }: Line): boolean => /\p{L}/u.test(text);
const isOnlyValue = (text: string, value: string): boolean => showsValue(text, value) && showsValue(value, text);

/** The added lines with new words in them. A counter or a clock that has advanced is not among them. */
export function findNewTexts(before: Snapshot, after: Snapshot): Line[] {
  const known = new Set(before.lines.map(({ text }) => text.replace(/\d+/g, '#')));
  return findAddedLines(before, after).filter(
    (line) => line.area !== 'list' && hasLetters(line) && !known.has(line.text.replace(/\d+/g, '#')),
  );
}

/** A record's name is known from the page's content. Its messages and controls name no record. */
export const createMessageContext = (
  { variesName }: Signature,
  before: Snapshot,
  after?: Snapshot,
): MessageContext => ({
  knownLines: [
    ...before.lines,
    ...(after?.lines.filter(({ area }) => area === 'heading' || area === 'list') ?? []),
  ].filter((line) => !isMessage(line) && line.area !== 'control'),
  distinguishesZero: true,
  variesName,
});

/** The new lines that the recording did not see after this commit. */
function findUnexpectedTexts(signature: Signature, { before, after, values, confirmation }: ObservedCommit): Line[] {
  const { texts = [], messages = [], shows = [] } = signature;
  const templates = [...texts, ...messages, ...(confirmation ? [confirmation] : [])].map((text) =>
    resolveText(text, values),
  );
  const context = createMessageContext(signature, before);
  const isRecordedValue = (line: Line): boolean =>
    !(texts.length && isSentence(line.text)) &&
    shows.some(
      ({ value, position }) => position === line.position && showsValue(line.text, resolveText(value, values)),
    );
  return findNewTexts(before, after).filter(
    (line) => !isRecordedValue(line) && !templates.some((template) => matchesMessage(template, line.text, context)),
  );
}

const quoteLines = (lines: Line[]): string =>
  `"${lines
    .map(({ text }) => text)
    .join(' ')
    .slice(0, MAX_QUOTED_LENGTH)}"`;

/** The page's own account of a failed commit: its invalid fields, or else the text that it added. */
export function describePageReason(signature: Signature, observed: ObservedCommit): string | undefined {
  const unexpected = findUnexpectedTexts(signature, observed).filter(({ area }) => area !== 'control');
  const messages = unexpected.filter(isMessage);
  // The text of a whole new page is no reason.
  const lines = messages.length ? messages : unexpected.length <= 2 * MAX_STATUS_LINE_COUNT ? unexpected : [];
  const [field] = signature.marksInvalid ? [] : observed.after.invalidFields;
  if (!field) return lines.length ? `the page says ${quoteLines(lines)}` : undefined;
  const detail = field.text ? `: "${field.text}"` : lines.length ? `: ${quoteLines(lines)}` : '';
  return `the page refused ${field.label || 'a field'}${detail}`;
}

/** Describes a sign of failure that the recording did not show. Its words do not matter. */
export function findFailureSign(signature: Signature, observed: ObservedCommit): string | undefined {
  const { before, after, confirmed, navigated } = observed;
  if (after.hasPasswordField && !before.hasPasswordField && !signature.asksPassword)
    return 'the page asks for a password';
  const hasAlert = findUnexpectedTexts(signature, observed).some(({ area }) => area === 'alert');
  // Any other page has alerts and dialogs about its own content.
  if (navigated) return signature.opensResult && hasAlert ? 'the page shows an alert' : undefined;
  if (!signature.marksInvalid && after.invalidFields.length > before.invalidFields.length)
    return 'the page marked a field as invalid';
  if (hasAlert) return 'the page shows an alert';
  if (!confirmed && after.dialogCount > before.dialogCount && !signature.opensDialog)
    return 'the page opened a dialog that the recording did not see';
}

/** True if the list is long, or if its total has grown. */
const mayBePaged = ({ before, after, navigated }: ObservedCommit): boolean =>
  after.rowCount >= MIN_PAGED_ROW_COUNT[navigated ? 'newView' : 'sameView'] || hasIncrementedCounter(before, after);

/** True if the row for `location` is listed, or may be on another page of a list that has changed. */
function hasListedValue(signature: Signature, location: ValueLocation, observed: ObservedCommit): boolean {
  const { before, after, values, navigated } = observed;
  const value = resolveText(location.value, values).trim();
  const count = countRowsShowing(after, value);
  if (!value || count > (navigated ? 0 : countRowsShowing(before, value))) return true;
  const added = findAddedLines(before, after);
  // A redesigned list may not be recognised as one. A line that holds the value alone is no error message.
  if (added.some((line) => !isMessage(line) && isOnlyValue(line.text, value))) return true;
  if (!navigated && findUnexpectedTexts(signature, observed).length) return false;
  // The value was listed already, so saving it again changes nothing.
  if (count) return true;
  return added.length > 0 && mayBePaged(observed);
}

/** Describes how the page contradicts the recording. A confirmation does not make up for any of these. */
function findContradiction(signature: Signature, observed: ObservedCommit): string | undefined {
  const { before, after, values, navigated } = observed;
  if (signature.shortensList && before.rowCount && !hasRemovedRow(before, after)) return 'the list has not changed';
  const isPartial = (line: Line): boolean => hasEqualCounts(line.text) === false;
  const partial =
    signature.completesCount &&
    findAddedLines(before, after).find(
      (line) =>
        isPartial(line) &&
        [...(signature.messages ?? []), ...(signature.texts ?? [])].some((text) =>
          matchesMessage(resolveText(text, values), line.text),
        ),
    );
  if (partial) return `the page reports a partial result: "${partial.text}"`;
  const inputValues = Object.values(values.inputs).filter((value) => value !== undefined);
  for (const location of signature.shows ?? []) {
    const value = resolveText(location.value, values).trim();
    if (location.area !== 'list' || !value) continue;
    const truncated = findTruncatedCell(before, after, value);
    if (truncated) return `the page lists "${truncated}" where "${value}" should be`;
    const status = location.caption && resolveText(location.caption, values);
    const otherStatus = status && findOtherStatus(observed, value, status, inputValues);
    if (otherStatus) return `the row of "${value}" shows "${otherStatus}", and the recorded row showed "${status}"`;
    const isUnchanged =
      !navigated && after.rowCount > 0 && !findAddedLines(before, after).some(({ area }) => area === 'list');
    if (
      isUnchanged &&
      !mayBePaged(observed) &&
      !after.lines.some((line) => !isMessage(line) && showsValue(line.text, value))
    )
      return `the page does not list "${value}"`;
  }
}

/** True if the recording showed inputs after the commit, and the page shows this run's in the same way. */
export const hasRecordedValues = (signature: Signature, observed: ObservedCommit): boolean =>
  Boolean(signature.shows?.length) &&
  !findMissingChange({ shows: signature.shows, messages: signature.messages }, observed);

/** Describes the first recorded change that the page does not show. Undefined if it shows them all. */
export function findMissingChange(signature: Signature, observed: ObservedCommit): string | undefined {
  const { before, after, values, confirmed } = observed;
  const { shows = [], texts = [] } = signature;
  const mismatch = findValueMismatch(
    shows.filter(({ area }) => area !== 'list'),
    after,
    '',
    values,
  );
  // A confirmation makes up for a value that is not shown, but not for another value in its place.
  if (mismatch?.actual) return `the page shows "${mismatch.actual}" where "${mismatch.expected}" should be`;
  const contradiction = findContradiction(signature, observed);
  if (contradiction || confirmed) return contradiction;
  if (mismatch) return `the page does not show "${mismatch.expected}"`;
  const unlisted = shows.find((location) => location.area === 'list' && !hasListedValue(signature, location, observed));
  if (unlisted) return `the page does not list "${resolveText(unlisted.value, values)}"`;
  const context = createMessageContext(signature, before);
  const missingTexts = texts
    .map((text) => resolveText(text, values))
    .filter((template) => !after.lines.some(({ text }) => matchesMessage(template, text, context)));
  if (2 * missingTexts.length > texts.length) return `the page does not show "${missingTexts[0]}"`;
  if (signature.closesDialog && before.dialogCount && after.dialogCount >= before.dialogCount)
    return 'the dialog is still open';
  if (signature.removesRow && before.rowCount && !hasRemovedRow(before, after)) return 'the list has not changed';
  if (
    signature.resetsForm &&
    !shows.length &&
    before.filledFieldCount &&
    after.filledFieldCount >= before.filledFieldCount
  )
    return 'the form still holds its values';
  const hasOnlyWeakEvidence = signature.silent && !shows.length && !signature.removesRow && !observed.navigated;
  if (hasOnlyWeakEvidence && findUnexpectedTexts(signature, observed).some(({ area }) => area !== 'control'))
    return 'the page showed no text when this was recorded';
}
