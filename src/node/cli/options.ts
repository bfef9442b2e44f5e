import { type Command, InvalidArgumentError, Option } from 'commander';

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export interface BrowserFlags {
  browser?: string;
  cdp?: string;
  storageState?: string;
  headed?: boolean;
}

export interface RunFlags extends BrowserFlags {
  input?: string[];
  baseUrl?: string;
  allowOrigin?: string[];
  timeout?: number;
  strict?: boolean;
  update?: boolean;
  approve?: boolean;
  workers: number;
  shard?: Shard;
  json?: boolean;
  junit?: string;
  evidence: string | false;
  downloads: string;
  csv?: string;
  report?: string;
  progress?: string;
  retryFailed?: boolean;
  sheet?: string;
  dateOrder?: 'day-first' | 'month-first';
  decimal?: 'point' | 'comma';
  model?: string;
  llm: boolean;
}

const MAX_WORKERS = 64;

export const createIntegerParser =
  (max: number) =>
  (text: string): number => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${max}.`);
  };

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index < 1 || index > count) throw new InvalidArgumentError('Write it like 2/4, counting from 1.');
  return { index, count };
}

function parseHttpUrl(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('Give an address that starts with http:// or https://.');
}

export const collectValues = (value: string, previous: string[] = []): string[] => [...previous, value];

export function addBrowserOptions(command: Command): Command {
  return command
    .optionsGroup('Browser:')
    .option('--browser <path>', 'a Chrome, Chromium or Edge to run')
    .addOption(
      new Option('--cdp <url>', 'use a running browser or a grid in place of launching one').conflicts('browser'),
    )
    .option('--storage-state <file>', "start with the cookies and local storage in Playwright's storage-state file");
}

export function addModelOptions(command: Command): Command {
  return command
    .optionsGroup('Model:')
    .option('--model <name>', "the model to ask, in place of the capability's own or ROTE_MODEL");
}

export const createInputOption = (description: string): Option =>
  new Option('-i, --input <name=value>', description).argParser(collectValues);

/** Adds the options shared by every command that acts on a page. */
export function addPolicyOptions(command: Command): Command {
  return command
    .option('--timeout <ms>', 'how long one step may wait (default: 10000)', createIntegerParser(3_600_000))
    .option('--allow-origin <origin>', 'another origin to act on; repeatable', (text, previous?: string[]) =>
      collectValues(new URL(parseHttpUrl(text)).origin, previous),
    )
    .option('--approve', 'allow the steps that need approval');
}

export function addRunOptions(command: Command): Command {
  command.optionsGroup('Run:').addOption(createInputOption('a value, or for a file input a path; repeatable'));
  return addPolicyOptions(command)
    .option('--base-url <url>', 'run on this origin in place of the recorded one', parseHttpUrl)
    .option('--strict', 'fail where a target has changed, and heal nothing')
    .option('--update', 'write verified heals back to the file')
    .option('--workers <n>', 'browser contexts to run at once', createIntegerParser(MAX_WORKERS), 1)
    .option('--shard <i/n>', 'run the ith of n parts of the capabilities, or of the rows', parseShard)
    .optionsGroup('Results:')
    .option('--json', 'print the result as JSON')
    .option('--junit <file>', 'write a JUnit XML report')
    .option('--evidence <folder>', "where a failure's screenshot and steps go", 'test-results/rote')
    .option('--no-evidence', 'keep no evidence')
    .option('--downloads <folder>', 'where downloaded files go', 'downloads')
    .optionsGroup('Batch:')
    .option('--csv <file>', 'run once for each row of a CSV, TSV or XLSX file')
    .option('--report <file>', "write each row's status and outputs as CSV")
    .option('--progress <file>', 'remember finished rows here (default: beside the table, until all are done)')
    .option('--retry-failed', 'run the rows again that submitted nothing, or that the site refused')
    .option('--sheet <name>', "the workbook's sheet")
    .addOption(new Option('--date-order <order>', 'how to read 03/04/2027').choices(['day-first', 'month-first']))
    .addOption(new Option('--decimal <mark>', 'how to read 1,500').choices(['point', 'comma']));
}
