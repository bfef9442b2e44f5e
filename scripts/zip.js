// Packs dist/extension for the Chrome Web Store. The same build always gives the same bytes.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { zipSync } from 'fflate';

const directory = 'dist/extension';
const { version } = JSON.parse(readFileSync(path.join(directory, 'manifest.json'), 'utf8'));
const target = process.argv[2] ?? `dist/rote-${version}.zip`;

const entries = readdirSync(directory, { recursive: true })
  .map((file) => file.replaceAll(path.sep, '/'))
  .filter((file) => statSync(path.join(directory, file)).isFile() && !/(^|\/)\.|\.map$/.test(file))
  .sort()
  .map((file) => [file, readFileSync(path.join(directory, file))]);

writeFileSync(target, zipSync(Object.fromEntries(entries), { level: 9, mtime: new Date(2000, 0, 1) }));
console.log(`${target}: ${entries.length} files`);
