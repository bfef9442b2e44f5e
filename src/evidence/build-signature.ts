/** Derives a commit's success signature from the snapshots of its recording. */

import type { Signature, Text } from '../capability/schema.ts';
import { resolveText } from '../capability/text.ts';
import { isStatusText } from '../match/status-messages.ts';
import { showsValue } from '../util/value-matching.ts';
import { findRowStatuses, hasRemovedRow, hasShortenedList } from './list-changes.ts';
import { findFullNames, hasEqualCounts, toMessageTemplate } from './message-matching.ts';
import { findNewTexts, isMessage, MAX_STATUS_LINE_COUNT } from './signature.ts';
import { findAddedLines, isSentence, type Line, type Snapshot } from './snapshot.ts';
import { type TracedValue, traceValues } from './value-trace.ts';

const MAX_LOCATION_COUNT = 8;
const MAX_MESSAGE_COUNT = 16;

export interface RecordedCommit {
  before: Snapshot;
  /** Every snapshot from the commit until the next action. */
  after: Snapshot[];
  /** The first of `after` that follows the commit's last request. */
  settled: Snapshot;
  values: TracedValue[];
  /** A write request followed the action. Without one, it may only have shown something. */
  writes: boolean;
  /** The page went to another path. */
  navigates: boolean;
  /** Nothing later depends on the result, so any text that it added reports a status and is not data. */
  reportsStatus: boolean;
}

/** Several capitalized words and nothing else, as a lookup by POST shows for the record that it found. */
const isProperName = ({ text, area }: Line): boolean =>
  area !== 'message' &&
  area !== 'control' &&
  /^\p{Lu}[\p{L}'.-]*(?: \p{Lu}[\p{L}'.-]*)+$/u.test(text) &&
  !isStatusText(text);

/** The new texts that followed the last response and stayed, or those that replaced them if none stayed. */
function findLastingTexts({ before, settled }: RecordedCommit, final: Snapshot): Line[] {
  const settledTexts = findNewTexts(before, settled);
  const lastingTexts = settledTexts.filter(({ text }) => final.lines.some((line) => line.text === text));
  if (lastingTexts.length) return lastingTexts;
  // The snapshot may have been taken before the page rendered the response.
  return findNewTexts(before, final).filter((line) => settledTexts.some(({ position }) => position === line.position));
}

/** The new sentences that state the result: those about an input, or any if the page has otherwise stayed the same. */
function findResultSentences({ before, values }: RecordedCommit, final: Snapshot, newTexts: Line[]): Line[] {
  const isSameView = newTexts.length <= MAX_STATUS_LINE_COUNT && !findNewTexts(final, before).length;
  const isAboutInput = (text: string): boolean => values.some(({ value }) => showsValue(text, value));
  const sentences = newTexts.filter(
    ({ text, area }) =>
      (area === 'text' || area === 'heading') &&
      isSentence(text) &&
      !values.some(
        ({ value }) => showsValue(value, text) || (value.length > text.length / 2 && text.includes(value)),
      ) &&
      (isSameView || isAboutInput(text)),
  );
  return sentences.length <= MAX_STATUS_LINE_COUNT ? sentences : [];
}

export function buildSignature(commit: RecordedCommit, bindText: (text: string) => Text): Signature {
  const { before, settled, writes, navigates } = commit;
  const final = commit.after.at(-1) ?? settled;
  const bindTemplate = (text: string): Text => {
    const bound = bindText(text);
    return typeof bound === 'string'
      ? toMessageTemplate(bound)
      : bound.map((part) => (typeof part === 'string' ? toMessageTemplate(part) : part));
  };
  const resetsForm = final.filledFieldCount < before.filledFieldCount;
  // A search also lists its value, but only if something matches.
  const saves = writes || (resetsForm && !navigates);
  const added = new Set(navigates ? final.lines : findAddedLines(before, final));
  const isLasting = (line: Line): boolean =>
    added.has(line) && !isMessage(line) && line.area !== 'field' && line.area !== 'control';
  const shows = saves ? traceValues(commit.values, final, isLasting, bindText).slice(0, MAX_LOCATION_COUNT) : [];
  const changesView = writes && !navigates;
  const newTexts = findLastingTexts(commit, final);
  const isStatus = changesView && commit.reportsStatus && !shows.length && newTexts.length <= MAX_STATUS_LINE_COUNT;
  const messages = commit.after.flatMap((snapshot) => findAddedLines(before, snapshot).filter(isMessage));
  const inputValues = commit.values.map(({ value }) => value);
  const recordedValues = {
    inputs: Object.fromEntries(commit.values.map(({ name, value }) => [name, value])),
    outputs: {},
  };
  const rowStatuses = shows.flatMap((location) => {
    if (!writes || location.area !== 'list') return [];
    const value = resolveText(location.value, recordedValues);
    return findRowStatuses(before, final, value, inputValues).map((status) => ({
      ...location,
      caption: bindText(status),
    }));
  });
  const isResult = writes && commit.reportsStatus;
  const statusLines = isStatus
    ? newTexts.filter((line) => !isProperName(line))
    : isResult
      ? findResultSentences(commit, final, newTexts)
      : [];
  const reports = [...messages, ...statusLines].map(({ text }) => text);
  const isShown = (name: string): boolean =>
    [...before.lines, ...final.lines].some((line) => !reports.includes(line.text) && line.text.includes(name));
  const counts = reports.map(hasEqualCounts);
  const signature = {
    shows: [...shows, ...rowStatuses.slice(0, MAX_LOCATION_COUNT)],
    texts: statusLines.map(({ text }) => bindTemplate(text)),
    shortensList: writes && final.dialogCount >= before.dialogCount && hasShortenedList(before, final),
    completesCount: changesView && counts.findLast((isEqual) => isEqual !== undefined),
    variesName: reports.flatMap(findFullNames).some((name) => !isShown(name) && !inputValues.includes(name)),
    opensResult: isResult && navigates && shows.some(({ area }) => area !== 'list'),
    messages: [...new Set(messages.map(({ text }) => text))].slice(0, MAX_MESSAGE_COUNT).map(bindTemplate),
    resetsForm: changesView && resetsForm,
    removesRow: changesView && !shows.length && hasRemovedRow(before, settled) && hasRemovedRow(before, final),
    closesDialog: changesView && final.dialogCount < before.dialogCount,
    opensDialog:
      commit.after.some(({ dialogCount }) => dialogCount >= Math.max(1, before.dialogCount)) &&
      final.dialogCount >= before.dialogCount,
    marksInvalid: commit.after.some(({ invalidFields }) => invalidFields.length > 0),
    asksPassword: commit.after.some(({ hasPasswordField }) => hasPasswordField),
    silent:
      changesView &&
      commit.after.every((snapshot) =>
        findNewTexts(before, snapshot).every((line) => shows.some(({ position }) => position === line.position)),
      ),
  };
  return Object.fromEntries(
    Object.entries(signature).filter(([, value]) => (Array.isArray(value) ? value.length : value)),
  );
}
