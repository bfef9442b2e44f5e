import { spawnSync } from 'node:child_process';
import { copyFileSync, globSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';

const directories = [...new Set(globSync('src/*/**/*.{ts,tsx}').map((file) => path.dirname(file)))];
/** For each directory, the others whose types the linter lets it import. */
const allowedImports = new Map<string, Set<string>>();
let lintOutput = '';

// Lints a copy of the directory tree, in which line N of each directory's only file imports a type from directory N.
beforeAll(() => {
  using root = mkdtempDisposableSync(path.join(tmpdir(), 'rote-imports-'));
  for (const file of ['biome.json', 'biome.imports.jsonc', '.gitignore'])
    copyFileSync(file, path.join(root.path, file));
  for (const directory of directories) {
    const lines = directories.map((target, index) => {
      const specifier = path.relative(directory, path.join(target, 'probe.ts')).replaceAll(path.sep, '/');
      return `import type { T${index} } from '${specifier.startsWith('.') ? '' : './'}${specifier}';`;
    });
    mkdirSync(path.join(root.path, directory), { recursive: true });
    writeFileSync(path.join(root.path, directory, 'probe.ts'), lines.join('\n'));
    allowedImports.set(directory, new Set(directories).difference(new Set([directory])));
  }
  const args = ['lint', '--reporter=github', '--max-diagnostics=none', 'src'];
  lintOutput = spawnSync(process.execPath, [path.resolve('node_modules/@biomejs/biome/bin/biome'), ...args], {
    cwd: root.path,
    encoding: 'utf8',
    maxBuffer: 1e8,
  }).stdout;
  for (const [, file, line] of lintOutput.matchAll(/^::error title=\S+noRestrictedImports,file=(.+?),line=(\d+)/gm))
    allowedImports
      .get(path.dirname(path.relative(root.path, path.resolve(root.path, file!))))!
      .delete(directories[Number(line) - 1]!);
});

test('the linter allows no cycle between directories, even of types', () => {
  const remaining = new Set(directories);
  const findLeaf = () => [...remaining].find((directory) => allowedImports.get(directory)!.isDisjointFrom(remaining));
  for (let leaf = findLeaf(); leaf; leaf = findLeaf()) remaining.delete(leaf);
  expect([...remaining], 'Add a new directory to biome.imports.jsonc').toEqual([]);
});

test('the linter rejects a cycle of type imports between files', () => {
  expect(lintOutput).toMatch(/^::error title=\S+noImportCycles/m);
});
