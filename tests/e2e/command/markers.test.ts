import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createCliFixture } from '../../support/cli-fixture.ts';
import { serveSite } from '../../support/site.ts';

test('no file or output of the command holds a secret that the page repeats, or a key that it shows', async () => {
  const cli = await createCliFixture();
  const site = await serveSite(({ changed }) => {
    const button = '<button onclick="connect()">Connect</button>';
    return `<label>Customer <input id="customer"></label><label>Address <input id="address"></label>
      <p>API key: marker7Kq2mZp4WmTn8BvCx</p><p id="echo"></p>${changed ? `<div>${button}</div>` : button}<p id="out"></p>
      <script>
        address.oninput = () => (echo.textContent = 'Facal ' + (URL.parse(address.value)?.password ?? ''));
        function connect() {
          out.role = customer.value === 'Nobody' ? 'alert' : 'status';
          out.textContent = out.role === 'alert' ? 'Error: ' + echo.textContent + ', token: marker9RbLm5WzKpJd3FsG' : 'Saved';
        }
      </script>`;
  });
  onTestFinished(() => cli.close().finally(site.close));
  const recording = await cli.record([site.url, '-o', 'connect.json'], async (page) => {
    await page.getByLabel('Customer').fill('Ada');
    await page.getByLabel('Address').fill('ftp://app:marker-recorded@db.example');
    await page.getByRole('button').click();
    await page.getByText('Saved').waitFor();
  });
  site.state.changed = true;
  await cli.write('rows.csv', 'customer\nGrace\nNobody');
  const env = { ROTE_SECRET_ADDRESS: 'ftp://app:marker-replayed@db.example' };
  const options = ['--csv', 'rows.csv', '--report', 'report.csv', '--junit', 'junit.xml', '--update', '--json'];
  const batch = await cli.run(['run', 'connect.json', ...options], env);
  const script = await cli.run(['script', 'connect.json']);

  const entries = await readdir(cli.cwd, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
  const contents = await Promise.all(files.map((file) => readFile(file, 'latin1')));
  expect(files.join(), batch.stderr).toMatch(/result\.json/);
  expect(files.join()).toMatch(/progress/);
  expect(await cli.read('report.csv')).toContain('Facal •••');
  expect(JSON.stringify([recording, batch, script, contents]).match(/.{0,80}marker.{0,40}/g)).toBeNull();
});
