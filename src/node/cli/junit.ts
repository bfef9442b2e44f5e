export interface JUnitCase {
  /** The file. */
  suite: string;
  name: string;
  /** `success`, `pending` for one that did not run, or the kind of failure. */
  status: string;
  /** The failure's `RunErrorCode`. */
  code?: string;
  message?: string;
  durationMs?: number;
  details?: string;
}

/** XML 1.0 has no way at all to write most control characters. */
const escapeXml = (text: string): string =>
  text
    .replace(/(?![\n\t])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[<>&"\n\t]/g, (character) => `&#${character.charCodeAt(0)};`);

const formatTotalTime = (cases: JUnitCase[]): string =>
  (cases.reduce((sum, testCase) => sum + (testCase.durationMs ?? 0), 0) / 1000).toFixed(3);

function formatTestCase(testCase: JUnitCase): string {
  const { suite, name, status, code, message = '', details } = testCase;
  const opening = `    <testcase classname="${escapeXml(suite)}" name="${escapeXml(name)}" time="${formatTotalTime([testCase])}"`;
  if (status === 'success') return `${opening}/>`;
  const body = [code && `Code: ${code}`, message, details].filter(Boolean).join('\n');
  const failure = `<failure type="${escapeXml(status)}" message="${escapeXml(message)}">${escapeXml(body)}</failure>`;
  return `${opening}>\n      ${status === 'pending' ? '<skipped message="Not run"/>' : failure}\n    </testcase>`;
}

export function buildJUnitReport(cases: JUnitCase[]): string {
  const skippedCount = cases.filter(({ status }) => status === 'pending').length;
  const failureCount = cases.filter(({ status }) => status !== 'success').length - skippedCount;
  const totals = `name="rote" tests="${cases.length}" failures="${failureCount}" errors="0" skipped="${skippedCount}" time="${formatTotalTime(cases)}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...cases.map(formatTestCase),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
