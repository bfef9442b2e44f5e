#!/usr/bin/env node
import '../../../scripts/check-node-version.js';
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { getErrorMessage, toErrorReport, UsageError } from '../../capability/errors.ts';
import {
  addBrowserOptions,
  addModelOptions,
  addPolicyOptions,
  addRunOptions,
  collectValues,
  createInputOption,
  createIntegerParser,
} from './options.ts';
import { EXIT_CODES, printJson, printWarning } from './terminal.ts';

const program = new Command('rote')
  .description('Do a browser task once. Replay it with new inputs, fast and with no model call.')
  .version(version)
  .showHelpAfterError('Add --help for usage.')
  .exitOverride();

/** Each command's module is imported lazily, so that `rote script` never loads Playwright. */
function defineCommand<Args extends unknown[]>(
  usage: string,
  description: string,
  load: () => Promise<{ main(...args: Args): Promise<number> }>,
): Command {
  return program
    .command(usage)
    .description(description)
    .action(async (...args) => {
      try {
        process.exitCode = await (await load()).main(...(args as Args));
      } catch (error) {
        if (error instanceof UsageError && (args.at(-1) as Command).opts().json)
          printJson({ status: 'failed', ...toErrorReport(error) });
        throw error;
      }
    });
}

const recordCommand = defineCommand(
  'record <url>',
  'open a browser and record until it is closed',
  () => import('./record.ts'),
)
  .requiredOption('-o, --output <file>', 'where to save the capability')
  .option('--name <name>', "the capability's name (default: from the file's)")
  .option('--force', 'replace the file if it exists')
  .option('--save-storage <file>', 'also save the cookies and local storage, for --storage-state')
  .addHelpText('after', '\nExample:\n  rote record https://shop.example/orders -o place-order.json');
addBrowserOptions(recordCommand);

const runCommand = defineCommand(
  'run <paths...>',
  'replay capabilities: files, or folders of them',
  () => import('./run.ts'),
);
addRunOptions(runCommand);
addBrowserOptions(runCommand).option('--headed', "show the browser's window");
addModelOptions(runCommand).option('--no-llm', 'never ask a model');
runCommand.addHelpText(
  'after',
  `
Environment:
  ROTE_SECRET_<NAME>   a secret input: ROTE_SECRET_CARD_NUMBER for cardNumber
  ROTE_BROWSER         the browser, unless --browser names one
  ROTE_NO_SANDBOX=1    start the browser without its sandbox, on a system where that cannot run
  OPENAI_BASE_URL, OPENAI_API_KEY   the model for healing; with neither, nothing is sent anywhere

Exit codes: 0 success, 1 failed, 2 unusable input, 3 an outcome

Examples:
  rote run place-order.json --input customer=Grace --json
  rote run capabilities/ --strict --workers 4 --junit results.xml
  rote run transfer.json --csv transfers.csv --report done.csv`,
);

defineCommand('script <file>', 'print a capability as a Playwright test', () => import('./script.ts'))
  .option('-o, --output <file>', 'write to a file in place of printing')
  .option('--force', 'replace the file even if it is no script')
  .addHelpText('after', '\nExample:\n  rote script place-order.json > tests/place-order.spec.ts');

defineCommand('validate <paths...>', 'check capabilities without a browser', () => import('./validate.ts')).option(
  '--json',
  'print the result as JSON',
);

defineCommand('import <file>', "print another tool's cache or recording as a capability", () => import('./import.ts'))
  .option('-o, --output <file>', 'write to a file in place of printing')
  .option('--force', 'replace the file if it exists')
  .addHelpText('after', '\nReads action caches, HyperAgent and Stagehand caches, and Chrome DevTools Recorder flows.');

const discoverCommand = defineCommand(
  'discover <url> <goal>',
  'let a model do the task once, and save it',
  () => import('./discover.ts'),
)
  .requiredOption('-o, --output <file>', 'where to save the capability')
  .option('--name <name>', "the capability's name (default: the model's choice)")
  .option('--force', 'replace the file if it exists')
  .addOption(createInputOption('a value that becomes an input; repeatable'))
  .option('--secret <name>', 'a secret input, taken from ROTE_SECRET_<NAME>; repeatable', collectValues)
  .option('--file <name=path>', 'a file input; repeatable', collectValues)
  .option('--json', 'print the result as JSON');
addModelOptions(addPolicyOptions(discoverCommand))
  .option('--max-steps <n>', 'the most tool calls (default: 40)', createIntegerParser(1000))
  .option('--max-tokens <n>', 'the most tokens (default: 300000)', createIntegerParser(1e9))
  .option('--max-ms <ms>', 'the most time (default: 300000)', createIntegerParser(86_400_000));
addBrowserOptions(discoverCommand)
  .option('--headed', "show the browser's window")
  .addHelpText(
    'after',
    `
The model's address and key are OPENAI_BASE_URL and OPENAI_API_KEY.

Example:
  rote discover https://bank.example "Read the member's balance" -i member=10001 -o balance.json`,
  );

const mcpCommand = defineCommand(
  'mcp <folder>',
  "serve a folder's capabilities as MCP tools, over stdio",
  () => import('./mcp.ts'),
);
addPolicyOptions(mcpCommand).option('--strict', 'fail where a target has changed, and heal nothing');
mcpCommand.option('--downloads <folder>', 'where downloaded files go (default: a new temporary folder)');
addModelOptions(mcpCommand).option('--no-llm', 'never ask a model to heal');
addBrowserOptions(mcpCommand)
  .option('--headed', "show the browser's window")
  .addHelpText(
    'after',
    '\nSecrets come from ROTE_SECRET_<NAME>. With a model set up, it also offers the tool "discover".',
  );

// Ignore EPIPE: a reader that exits early, such as `head`, must not abort a run.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT_CODES.usageError;
  else {
    printWarning(`rote: ${getErrorMessage(error)}`);
    process.exitCode = error instanceof UsageError ? EXIT_CODES.usageError : EXIT_CODES.failed;
  }
}
