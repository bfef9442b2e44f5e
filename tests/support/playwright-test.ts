import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { getHeadlessLaunchOptions } from './browser.ts';

export interface ProcessResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs `program` until it exits. Does not reject on a non-zero exit code. */
export function runProcess(program: string, args: string[], options = {}): Promise<ProcessResult> {
  return new Promise((resolve) => {
    execFile(program, args, { maxBuffer: 1e8, ...options }, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code ?? -1) : 0, stdout: `${stdout}`, stderr: `${stderr}` }),
    );
  });
}

export const createTempDirectory = () => mkdtemp(path.join(os.tmpdir(), 'rote-test-'));

export function runTypeCheck(cwd: string, files: string[], ...flags: string[]) {
  const strictFlags = ['--noEmit', '--strict', '--target', 'es2022', '--module', 'nodenext', '--types', 'node'];
  return runProcess(path.resolve('node_modules/.bin/tsc'), [...strictFlags, ...flags, ...files], { cwd });
}

export interface PlaywrightTestResult {
  status: string;
  error: string;
  source: string;
  attachments: { name: string; body?: string }[];
}

/** Type-checks the sources and runs them, unedited, in one real `playwright test` process. */
export async function runPlaywrightTests(sources: Record<string, string>, env = {}, timeout = 5000) {
  const directory = await createTempDirectory();
  try {
    await symlink(path.resolve('node_modules'), path.join(directory, 'node_modules'), 'junction');
    const entries = Object.entries(sources).map(([name, source], index) => ({
      name,
      source,
      file: `t${index}.spec.ts`,
    }));
    for (const { file, source } of entries) await writeFile(path.join(directory, file), source);
    const config = {
      workers: 1,
      reporter: [['json', { outputFile: 'report.json' }]],
      expect: { timeout },
      use: { actionTimeout: timeout, launchOptions: getHeadlessLaunchOptions() },
    };
    await writeFile(path.join(directory, 'playwright.config.js'), `module.exports = ${JSON.stringify(config)};`);
    const files = entries.map(({ file }) => file);
    const typeCheckResult = await runTypeCheck(
      directory,
      files,
      '--skipLibCheck',
      '--noUnusedLocals',
      '--noUncheckedIndexedAccess',
    );
    const cli = path.resolve('node_modules/@playwright/test/cli.js');
    await runProcess(process.execPath, [cli, 'test'], { cwd: directory, env: { ...process.env, ...env } });
    const report = JSON.parse(await readFile(path.join(directory, 'report.json'), 'utf8'));
    if (report.errors.length) throw new Error(report.errors.map(({ message }) => message).join('\n'));
    const testResults = entries.map(({ name, source, file }): [string, PlaywrightTestResult] => {
      const [{ status, errors, attachments }] = report.suites.find((suite) => suite.file === file).specs[0].tests[0]
        .results;
      const error = stripVTControlCharacters(errors.map(({ message }) => message).join('\n'));
      return [name, { status, error, source, attachments }];
    });
    return {
      typeErrors: typeCheckResult.stdout + typeCheckResult.stderr,
      testResults: Object.fromEntries(testResults),
    };
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
