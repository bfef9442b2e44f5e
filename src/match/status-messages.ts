/** Classifies a page's status messages as success or error, for the recorder and the run alike. */
import { COMPLETION_PATTERN, ERROR_PATTERN, NEGATED_ERROR_PATTERN, SUCCESS_PATTERN } from '../lexicon/status-words.ts';

export type MessageTone = 'good' | 'bad' | 'plain';

export interface StatusMessage {
  text: string;
  /** The tone that its class names indicate. */
  tone: MessageTone;
  /** It is marked up as a message: a live region, a toast, an alert. */
  live?: boolean;
}

export const isErrorText = (text: string): boolean => ERROR_PATTERN.test(text.replace(NEGATED_ERROR_PATTERN, ''));

export const isSuccessText = (text: string): boolean => SUCCESS_PATTERN.test(text);

/** True if a text with no message markup is worded like a status message. */
export const isStatusText = (text: string): boolean => ERROR_PATTERN.test(text) || SUCCESS_PATTERN.test(text);

/** The input `values` are ignored, because they say nothing about the result: a ticket may be called "Printer error". */
export function classifyMessage({ text, tone, live }: StatusMessage, values: string[]): MessageTone {
  const textWithoutValues = values
    .filter((value) => value.length > 2)
    .reduce((rest, value) => rest.replaceAll(value, ' '), text);
  if (tone === 'bad' || (tone !== 'good' && isErrorText(textWithoutValues))) return 'bad';
  return tone === 'good' ||
    SUCCESS_PATTERN.test(textWithoutValues) ||
    (live && COMPLETION_PATTERN.test(textWithoutValues))
    ? 'good'
    : 'plain';
}

/** Replaces each number with `#`: numbers differ from run to run, and may be secret codes. */
export const maskNumbers = (text: string): string => text.replace(/\d+([.,:/-]\d+)*/g, '#');
