import { getSecretEnvName } from '../../capability/env-variables.ts';
import { UsageError } from '../../capability/errors.ts';
import { isModelConfigured } from '../../model/client.ts';
import { discover } from '../discover.ts';
import { launchBrowser } from '../launch.ts';
import { resolveModelSettings } from '../model-settings.ts';
import { assertWritable, saveCapability } from './files.ts';
import { parseInputArguments } from './inputs.ts';
import type { BrowserFlags, RunFlags } from './options.ts';
import { createApprover } from './settings.ts';
import { openUrl, parseUrlArgument } from './start-page.ts';
import { createInterruptSignal, formatPlural, getExitCode, printJson, printLine, showProgress } from './terminal.ts';

interface Flags
  extends BrowserFlags,
    Pick<RunFlags, 'input' | 'model' | 'timeout' | 'approve' | 'allowOrigin' | 'json'> {
  output: string;
  name?: string;
  force?: boolean;
  secret?: string[];
  file?: string[];
  maxSteps?: number;
  maxTokens?: number;
  maxMs?: number;
}

function readSecretFromEnv(name: string): [string, string] {
  if (name.includes('='))
    throw new UsageError('--secret takes only a name. Its value comes from ROTE_SECRET_<NAME>.', 'INVALID_ARGUMENT');
  const value = process.env[getSecretEnvName(name)];
  if (!value)
    throw new UsageError(`The secret "${name}" needs a value: set ${getSecretEnvName(name)}.`, 'MISSING_SECRET');
  return [name, value];
}

function requireSingleValue([name, [value = '', ...extraValues]]: [string, string[]]): [string, string] {
  if (extraValues.length)
    throw new UsageError(`Input "${name}" is given ${extraValues.length + 1} times.`, 'INVALID_INPUT');
  return [name, value];
}

export async function main(urlArgument: string, goal: string, flags: Flags): Promise<number> {
  const { output, name, model, timeout, maxSteps, maxTokens, maxMs } = flags;
  const url = parseUrlArgument(urlArgument);
  if (!isModelConfigured(resolveModelSettings({})))
    throw new UsageError('Discovery needs a model: set OPENAI_BASE_URL or OPENAI_API_KEY.', 'MODEL_NOT_CONFIGURED');
  const inputs = Object.fromEntries([...parseInputArguments(flags.input)].map(requireSingleValue));
  const secrets = Object.fromEntries((flags.secret ?? []).map(readSecretFromEnv));
  const files = Object.fromEntries(parseInputArguments(flags.file));
  await assertWritable(output, flags.force);
  await using launched = await launchBrowser({ ...flags, ownSignals: true });
  const signal = createInterruptSignal();
  const page = await launched.newPage();
  await openUrl(page, url);
  const { capability, ...result } = await discover(page, goal, {
    ...{ inputs, secrets, files, name, model, timeout, maxSteps, maxTokens, maxMs, signal },
    allowOrigins: flags.allowOrigin,
    approve: createApprover(flags.approve, signal),
    onProgress: showProgress,
  });
  if (capability) await saveCapability(capability, output);
  const { message, outputs, usage } = result;
  if (flags.json) printJson({ ...result, file: capability && output });
  else {
    printLine(message);
    for (const [key, value] of Object.entries(outputs)) printLine(`${key} = ${JSON.stringify(value)}`);
    const cost = `${formatPlural(usage.calls, 'model call')}, ${formatPlural(usage.inputTokens + usage.outputTokens, 'token')}`;
    printLine(
      capability
        ? `Saved ${formatPlural(capability.steps.length, 'step')} to ${output} (${cost}).`
        : `Nothing was saved (${cost}).`,
    );
  }
  return getExitCode([result.status]);
}
