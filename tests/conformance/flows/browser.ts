import { fileURLToPath } from 'node:url';
import type { Page } from 'playwright-core';
import type { Flow } from '../flow.ts';
import { clickElement, getButton, pause } from '../user-actions.ts';

const getUploadPath = (name: string) => fileURLToPath(new URL(`../../fixtures/uploads/${name}`, import.meta.url));
const [PARKING_FILE, LUNCH_FILE] = [getUploadPath('parking.txt'), getUploadPath('lunch.txt')];

async function uploadFile(page: Page, opener: Parameters<typeof clickElement>[0], path: string) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), clickElement(opener)]);
  await pause(200);
  await chooser.setFiles(path);
  await pause(200);
}

export const browserFlows: Flow[] = [
  {
    name: 'alert, confirm, prompt and before-unload',
    pages: () => ({
      '/': `<button onclick="alert('Rates change at noon'); log('noted')">Rates</button><button onclick="log('waive ' + confirm('Waive the fee?'))">Waive</button>
        <button onclick="log('label ' + prompt('Label'))">Relabel</button><a href="/away">Leave</a><script>onbeforeunload = (event) => event.preventDefault()</script>`,
      '/away': `<button onclick="log('arrived')">Arrive</button>`,
    }),
    async performActions(page) {
      page.once('dialog', (dialog) => dialog.accept());
      await clickElement(getButton(page, 'Rates'));
      page.once('dialog', (dialog) => dialog.dismiss());
      await clickElement(getButton(page, 'Waive'));
      page.once('dialog', (dialog) => dialog.accept('Holiday'));
      await clickElement(getButton(page, 'Relabel'));
      page.once('dialog', (dialog) => dialog.accept());
      await clickElement(page.getByRole('link'));
      await clickElement(getButton(page, 'Arrive'));
    },
    inputs: { Holiday: 'Boiler' },
    recordedLog: ['noted', 'waive false', 'label Holiday', 'arrived'],
    log: ['noted', 'waive false', 'label Boiler', 'arrived'],
    steps: 5,
  },
  {
    name: 'uploads through visible, hidden and detached inputs',
    pages: () => `<label>Receipt <input id="shown" type="file"></label><input id="tucked" type="file" hidden>
      <button onclick="tucked.click()">Add scan</button><button onclick="loose.click()">Add photo</button><script>
      const loose = document.createElement('input');
      loose.type = 'file';
      for (const input of [shown, tucked, loose]) input.onchange = async () => log(input.files[0].name + ' ' + (await input.files[0].text()).trim());</script>`,
    async performActions(page) {
      await uploadFile(page, page.getByLabel('Receipt'), PARKING_FILE);
      await uploadFile(page, getButton(page, 'Add scan'), LUNCH_FILE);
      await uploadFile(page, getButton(page, 'Add photo'), PARKING_FILE);
    },
    files: [PARKING_FILE, LUNCH_FILE, PARKING_FILE],
    log: ['parking.txt Parking 4.50', 'lunch.txt Lunch 11.20', 'parking.txt Parking 4.50'],
    steps: 3,
  },
  {
    name: 'a download',
    pages: () => ({
      '/': `<a href="/statement">Statement</a><button onclick="log('done')">Done</button>`,
      '/statement'(_, response) {
        response.writeHead(200, { 'content-disposition': 'attachment; filename="statement.csv"' }).end('day,amount');
        return undefined;
      },
    }),
    async performActions(page) {
      await clickElement(page.getByRole('link'));
      await pause(600);
      await clickElement(getButton(page, 'Done'));
    },
    log: ['done'],
    downloads: ['statement.csv'],
    steps: 2,
  },
  {
    name: 'a prompt in an unlisted language, whose answer the page then shows',
    pages: () =>
      `<button onclick="list.innerHTML = '<button onclick=log(this.textContent)>' + prompt('Facal-faire:') + '</button>'">Add</button><p id="list"></p>`,
    async performActions(page) {
      page.once('dialog', (dialog) => dialog.accept('marker-pw-9043'));
      await clickElement(getButton(page, 'Add'));
      await clickElement(getButton(page, 'marker-pw-9043'));
    },
    secrets: ['marker-pw-9043'],
    log: ['marker-pw-9043'],
    steps: 2,
  },
];
