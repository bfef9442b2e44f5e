/** The words of dates, times and counters. */

export const MONTH_NAMES =
  'january february march april may june july august september october november december'.split(' ');

const MONTH_PATTERN = `(?:${MONTH_NAMES.map((name) => name.slice(0, 3)).join('|')})[a-z]{0,6}\\.?`;
const TIME_UNIT_PATTERN = '(?:s|m|h|d|sec|second|min|minute|hr|hour|day|week|month|year)s?';

/** Text that changes while its record stays the same: times, dates, percentages and counters. */
export const VOLATILE_TEXT_PATTERN = new RegExp(
  [
    `\\b(?:(?:about |over )?(?:\\d+|an?|a few)? ?)${TIME_UNIT_PATTERN} ago\\b|\\bin (?:\\d+ )?${TIME_UNIT_PATTERN}\\b|\\b(?:good (?:morning|afternoon|evening)|just now|today|yesterday|tomorrow)\\b`,
    '\\b\\d{4}-\\d\\d-\\d\\d(?:t[\\d:.]+z?)?|\\b\\d{1,2}[/.]\\d{1,2}[/.]\\d{2,4}\\b(?!\\.\\d)',
    `\\b(?:\\d{1,2} ${MONTH_PATTERN}|${MONTH_PATTERN} \\d{1,2}\\b)(?:,? \\d{4})?`,
    '\\b\\d{1,2}:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?: ?[ap]\\.?m\\b\\.?)?',
    '\\b\\d[\\d,.]{0,20} ?[%€]|\\(\\d{1,3}\\)',
    '(?<=(?:[^s]s|count|total|balance|qty|stock): )\\d[\\d,.]*|\\b\\d+(?= (?:times?|unread|new|left)\\b)',
  ].join('|'),
  'gu',
);
