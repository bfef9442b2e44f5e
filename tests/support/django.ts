import { execFile, spawnSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startAppServer } from './app-server.ts';

/** The interpreter that Debian's `python3-django` installs for. */
const PYTHON = '/usr/bin/python3';

export const DJANGO_ADMIN = { username: 'clerk', password: 'made-up-Passw0rd' };

const SEED_SCRIPT = `
from django.contrib.auth.models import User
User.objects.create_superuser('${DJANGO_ADMIN.username}', 'clerk@example.test', '${DJANGO_ADMIN.password}')
User.objects.bulk_create([User(username='user%03d' % n, password='!') for n in range(1, 41)])
`;

const QUERY_SCRIPT = `
import json, sqlite3, sys
print(json.dumps(sqlite3.connect('db.sqlite3').execute(sys.argv[1]).fetchall()))
`;

export const hasDjango = () => spawnSync(PYTHON, ['-c', 'import django']).status === 0;

/** Serves Django's default project, with one administrator and the users `user001` to `user040`. */
export async function startDjango() {
  const directory = await mkdtemp(join(tmpdir(), 'rote-django-'));
  const runPython = (...args: string[]) => promisify(execFile)(PYTHON, args, { cwd: directory });
  await runPython('-m', 'django', 'startproject', 'office', '.');
  await runPython('manage.py', 'migrate');
  await runPython('manage.py', 'shell', '-c', SEED_SCRIPT);
  const server = await startAppServer(directory, PYTHON, (port) => [
    'manage.py',
    'runserver',
    '--noreload',
    `127.0.0.1:${port}`,
  ]);
  return {
    url: `${server.url}admin/`,
    /** Runs `sql` on the project's database and returns the rows. */
    query: async (sql: string): Promise<unknown[][]> => JSON.parse((await runPython('-c', QUERY_SCRIPT, sql)).stdout),
    async close() {
      await server.close();
      await rm(directory, { recursive: true, force: true });
    },
  };
}
