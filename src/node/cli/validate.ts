import { type ErrorReport, getErrorMessage, toErrorReport, UsageError } from '../../capability/errors.ts';
import { validateReads } from '../../capability/validate-reads.ts';
import { type CapabilitySummary, summarize } from '../../formats/share.ts';
import { readCapabilityFile } from '../capability-file.ts';
import { listFiles } from './files.ts';
import { EXIT_CODES, formatPlural, printJson, printLine, printWarning } from './terminal.ts';

interface ValidationResult extends Partial<ErrorReport> {
  file: string;
  valid: boolean;
  capabilities?: CapabilitySummary[];
}

function printResult({ file, message, capabilities = [] }: ValidationResult): void {
  if (message) printWarning(`invalid  ${message}`);
  for (const { name, steps, sites, unverified, notes } of capabilities) {
    const size = formatPlural(steps.length, 'step') + (unverified ? ` (${unverified} unverified)` : '');
    printLine(`valid    ${file}: ${name}, ${size}${sites.length ? ` on ${sites.join(', ')}` : ''}`);
    for (const note of notes) printLine(`         ${note}`);
  }
}

async function validateFile(file: string): Promise<ValidationResult> {
  const { capabilities } = await readCapabilityFile(file);
  try {
    for (const capability of capabilities) validateReads(capability);
  } catch (error) {
    throw new UsageError(`${file}: ${getErrorMessage(error)}`, 'INVALID_CAPABILITY');
  }
  return { file, valid: true, capabilities: capabilities.map(summarize) };
}

export async function main(paths: string[], { json }: { json?: boolean }): Promise<number> {
  const results: ValidationResult[] = [];
  for (const file of await listFiles(paths)) {
    const result = await validateFile(file).catch(
      (error): ValidationResult => ({ file, valid: false, ...toErrorReport(error) }),
    );
    results.push(result);
    if (!json) printResult(result);
  }
  if (json) printJson(results);
  return results.every(({ valid }) => valid) ? EXIT_CODES.success : EXIT_CODES.usageError;
}
