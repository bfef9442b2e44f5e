import { expect, test } from 'vitest';
import { clickElement, getButton, pause, pressKeys, typeInto } from '../../conformance/user-actions.ts';
import { createDelayedHandler, useRecorder } from './support.ts';

const recordTask = useRecorder();

test('a suggestion selected with the arrow keys is matched by input value, not by index', async () => {
  const { expectSuccess, site, mapInputs } = await recordTask(
    () => `<input id="port" role="combobox" aria-label="Port"><ul id="list" role="listbox" onclick="log(event.target.textContent)"></ul><script>
    const near = { Cork: ['Cork (ORK)', 'Cobh (COB)'], Brest: ['Morlaix (MXN)', 'Brest (BES)'] };
    let at = -1;
    port.oninput = () => (list.innerHTML = (near[port.value] ?? []).map((name, n) => '<li role="option" id="o' + n + '">' + name).join(''));
    port.onkeydown = ({ key }) => key === 'ArrowDown' ? port.setAttribute('aria-activedescendant', 'o' + ++at) : void (key === 'Enter' && log(list.children[at].textContent));</script>`,
    async (page) => {
      await typeInto(page.getByLabel('Port'), 'Cork');
      await pressKeys(page, 'ArrowDown', 'Enter');
    },
  );
  await expectSuccess({ inputs: mapInputs({ Cork: 'Brest' }) });
  expect(site.log).toEqual(['Brest (BES)']);
});

test('an option of a dropdown without ARIA roles is an input', async () => {
  const { expectSuccess, site, mapInputs } = await recordTask(
    () => `<button id="shown" onclick="menu.hidden = false">Choose</button>
    <div id="menu" hidden style="position: absolute" onclick="shown.textContent = event.target.textContent; hidden = true"><div>Weekly</div><div>Monthly</div><div>Yearly</div></div>
    <button onclick="log(shown.textContent)">Save</button>`,
    async (page) => {
      await clickElement(getButton(page, 'Choose'));
      await clickElement(page.getByText('Monthly'));
      await clickElement(getButton(page, 'Save'));
    },
  );
  await expectSuccess({ inputs: mapInputs({ Monthly: 'Yearly' }) });
  expect(site.log).toEqual(['Yearly']);
});

test('a link with row-specific text is found in the row selected by the input', async () => {
  const staff = [
    ['E-4410', 'Amara', 'Leeds'],
    ['E-0072', 'Bruno', 'York'],
    ['E-9138', 'Chiyo', 'Hull'],
  ];
  const { expectSuccess, site, mapInputs } = await recordTask(
    () => ({
      '/': '<form action="/staff"><input name="q" aria-label="Name"></form>',
      '/staff': `<table>${staff.map(([id, name, town]) => `<tr><td><a href="#${id}" onclick="log(text)">${id}</a><td>${name}<td onclick="log(textContent)">${town}`).join('')}</table>`,
    }),
    async (page) => {
      await typeInto(page.getByLabel('Name'), 'Bruno\n');
      await clickElement(page.getByText('E-0072'));
      await clickElement(page.getByText('York'));
    },
  );
  await expectSuccess({ inputs: mapInputs({ Bruno: 'Chiyo' }) });
  expect(site.log).toEqual(['E-9138', 'Hull']);
});

test('waits for a slow search, although the previous result has the same button', async () => {
  const { expectSuccess, site, mapInputs } = await recordTask(
    ({ changed }) => ({
      '/': `<input aria-label="Find" oninput="clearTimeout(timer); timer = setTimeout(async () => (found = await (await fetch('/find?q=' + value)).text()), 300)">
      <button onclick="log(found)">Open the best match</button><script>let timer, found = 'nothing'</script>`,
      '/find': (url, response) => createDelayedHandler(changed ? 1800 : 20, url.searchParams.get('q')!)(url, response),
    }),
    async (page) => {
      await typeInto(page.getByLabel('Find'), 'rope');
      await pause(900);
      await clickElement(page.getByRole('button'));
    },
  );
  await expectSuccess({ inputs: mapInputs({ rope: 'tar' }) });
  expect(site.log).toEqual(['tar']);
});

test('follows a tab opened by a middle click', async () => {
  const { expectSuccess, site } = await recordTask(
    () => ({ '/': '<a href="/memo">Memo</a>', '/memo': `<button onclick="log('signed')">Sign</button>` }),
    async (page) => {
      const [tab] = await Promise.all([
        page.context().waitForEvent('page'),
        clickElement(page.getByRole('link'), { button: 'middle' }),
      ]);
      await tab.bringToFront();
      await pause(700);
      await clickElement(getButton(tab, 'Sign'));
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['signed']);
});

test('the recorded save is optional for the selected option, and required for one that is only highlighted', async () => {
  const { expectSuccess, expectFailure, mapInputs, page, site } = await recordTask(
    ({ changed }) => ({
      '/': `<button id="shown" aria-label="Period" onclick="menu.hidden = false">Weekly</button>
      <ul id="menu" role="listbox" hidden style="position: absolute" onclick="hidden = true; ${changed ? '' : `fetch('/save', { method: 'POST' })`}">
      <li role="option">Weekly<li role="option">Monthly<li role="option" aria-selected="true">Yearly</ul>`,
      '/save': '',
    }),
    async (page) => {
      await clickElement(getButton(page, 'Period'));
      await clickElement(page.getByText('Monthly'));
    },
  );
  await expectSuccess({ inputs: mapInputs({ Monthly: 'Weekly' }) });
  await page.goto(site.url);
  await expectFailure(['EFFECT_MISSING', 'POST /save'], { inputs: mapInputs({ Monthly: 'Yearly' }) });
});
