import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Page } from 'playwright-core';
import { startAppServer } from './app-server.ts';

const SCRIPT = createRequire(import.meta.url).resolve('tiddlywiki/tiddlywiki.js');

/** Serves a new, empty TiddlyWiki on loopback. */
export async function startTiddlyWiki() {
  const directory = await mkdtemp(join(tmpdir(), 'rote-wiki-'));
  const tiddlers = join(directory, 'tiddlers');
  await promisify(execFile)(process.execPath, [SCRIPT, directory, '--init', 'server']);
  await mkdir(tiddlers, { recursive: true });
  const buildListenArgs = (port: number) => [SCRIPT, '.', '--listen', 'host=127.0.0.1', `port=${port}`];
  const server = await startAppServer(directory, process.execPath, buildListenArgs);
  return {
    url: server.url,
    /** Returns the saved notes on disk, as text by title. The wiki saves asynchronously, so poll this. */
    async readNotes() {
      const notes: Record<string, string> = {};
      for (const name of await readdir(tiddlers)) {
        if (!name.endsWith('.tid')) continue;
        // A draft's file may be deleted between `readdir` and `readFile`.
        const [header = '', ...body] = (await readFile(join(tiddlers, name), 'utf8').catch(() => '')).split('\n\n');
        const title = /^title: (.*)$/m.exec(header)?.[1];
        if (title && !title.startsWith('$:/') && !/^draft\.of:/m.test(header)) notes[title] = body.join('\n\n');
      }
      return notes;
    },
    async close() {
      await server.close();
      await rm(directory, { recursive: true, force: true });
    },
  };
}

/** Writes a note through the UI. The text box is in an iframe, and the title is prefilled. */
export async function writeNote(page: Page, { title, text }: { title: string; text: string }) {
  await page.locator('.tc-page-controls button:has(.tc-image-new-button)').click();
  await page.locator('input.tc-titlebar').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type(title, { delay: 10 });
  await page.frameLocator('iframe.tc-edit-texteditor-body').locator('textarea').click();
  await page.keyboard.type(text, { delay: 10 });
  await page.locator('.tc-tiddler-edit-frame button:has(.tc-image-done-button)').click();
  await page.locator('body:not(.tc-dirty)').waitFor();
}
