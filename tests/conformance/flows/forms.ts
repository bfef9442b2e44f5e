import { type Flow, LOG_ON_SUBMIT } from '../flow.ts';
import { clickElement, getButton, pressKeys, selectByTyping, typeInto, typeKeys } from '../user-actions.ts';

export const formFlows: Flow[] = [
  {
    name: 'a form with new inputs',
    pages: () => `<form ${LOG_ON_SUBMIT}><label>Payee <input name="payee"></label>
      <label>Account <select name="account"><option>Current<option>Savings<option>Loan</select></label>
      <input id="urgent" type="checkbox" name="urgent" value="urgent"><label for="urgent">Urgent</label>
      <label><input type="radio" name="when" value="now" checked> Today</label><label><input type="radio" name="when" value="later"> Tomorrow</label>
      <label>Reason <textarea name="reason"></textarea></label><button>Book</button></form>`,
    async performActions(page) {
      await typeInto(page.getByLabel('Payee'), 'Northwind');
      await selectByTyping(page.getByLabel('Account'), 'Savings');
      await clickElement(page.getByText('Urgent'));
      await clickElement(page.getByLabel('Tomorrow'));
      await typeInto(page.getByLabel('Reason'), 'Rent\nfor May');
      await clickElement(getButton(page, 'Book'));
    },
    inputs: { Northwind: `D'Arcy "& Söhne" 李`, Savings: 'Loan', 'Rent\nfor May': '</b> `$1`\n{{two}} \\lines' },
    recordedLog: ['Northwind|Savings|urgent|later|Rent\nfor May'],
    log: [`D'Arcy "& Söhne" 李|Loan|urgent|later|</b> \`$1\`\n{{two}} \\lines`],
    steps: 6,
  },
  {
    name: 'a sign-in across page loads, with Tab and Enter',
    pages: () => ({
      '/': `<form action="/home" method="post" onsubmit="log(who.value + '|' + word.value)">
        <label>User <input name="who"></label><label>Password <input name="word" type="password"></label><button>Enter</button></form>`,
      '/home': `<h1>Home</h1><a href="/rota">Rota</a>`,
      '/rota': `<button onclick="log('took the shift')">Take shift</button>`,
    }),
    async performActions(page) {
      await typeInto(page.getByLabel('User'), 'marta');
      await pressKeys(page, 'Tab');
      await typeKeys(page, 'marker-pw-5521');
      await pressKeys(page, 'Enter');
      await clickElement(page.getByRole('link'));
      await clickElement(getButton(page, 'Take shift'));
    },
    secrets: ['marker-pw-5521'],
    log: ['marta|marker-pw-5521', 'took the shift'],
    steps: 5,
  },
  {
    name: 'a row and a URL parameterized by an input',
    pages: () => ({
      '/': `<form action="/parts"><label>Part <input name="part"></label></form>`,
      '/parts': (url) => {
        const part = url.searchParams.get('part') ?? '';
        const names = part === 'gasket' ? ['flange', part] : [part, 'gasket', `${part}s`];
        return `<table>${names.map((name) => `<tr><td>${name}<td><button onclick="log('ordered ${name}')">Order</button>`).join('')}</table>`;
      },
      '/stock/gasket': `<button onclick="log('counted gasket')">Count</button>`,
      '/stock/valve': `<button onclick="log('counted valve')">Count</button>`,
    }),
    async performActions(page) {
      await typeInto(page.getByLabel('Part'), 'gasket');
      await pressKeys(page, 'Enter');
      await clickElement(getButton(page.getByRole('row', { name: 'gasket' }), 'Order'));
      await page.goto(new URL('/stock/gasket', page.url()).href);
      await clickElement(getButton(page, 'Count'));
    },
    inputs: { gasket: 'valve' },
    recordedLog: ['ordered gasket', 'counted gasket'],
    log: ['ordered valve', 'counted valve'],
    steps: 5,
  },
  {
    name: 'options that contain commas, and a field that is re-created on each keystroke',
    pages: () => `<select id="guests" multiple aria-label="Guests"><option>Lee<option>Ann<option>Lee, Ann</select>
      <select id="hosts" multiple aria-label="Hosts"><option>Lee<option>Ann<option>Lee, Ann</select>
      <p id="holder" oninput="draw(event.target.value)"></p>
      <button onclick="log([...document.querySelectorAll(':checked')].map((one) => one.text).join('|') + ' at ' + holder.firstChild.value)">Invite</button>
      <script>function draw(value) { holder.innerHTML = '<input aria-label="Place">'; holder.firstChild.focus(); holder.firstChild.value = value } draw('')</script>`,
    async performActions(page) {
      const getOption = (list: string, name: string) => page.getByLabel(list).getByText(name, { exact: true });
      await clickElement(getOption('Guests', 'Lee'));
      await clickElement(getOption('Guests', 'Ann'), { modifiers: ['ControlOrMeta'] });
      await clickElement(getOption('Hosts', 'Lee, Ann'));
      await typeInto(page.getByLabel('Place'), 'Barn');
      await clickElement(getButton(page, 'Invite'));
    },
    inputs: { Barn: 'Garden' },
    recordedLog: ['Lee|Ann|Lee, Ann at Barn'],
    log: ['Lee|Ann|Lee, Ann at Garden'],
    steps: 4,
  },
  {
    name: 'a custom dropdown, a switch and a multi-select',
    pages: () => `<button id="opener" role="combobox" aria-label="Branch" onclick="list.hidden = false">Choose</button>
      <ul id="list" role="listbox" hidden onclick="opener_.textContent = event.target.textContent; hidden = true">
      <li role="option">Docklands</li><li role="option">Old Town</li><li role="option">Riverside</li></ul>
      <button id="mail" role="switch" aria-checked="false" onclick="this.ariaChecked = this.ariaChecked !== 'true'">Mail</button>
      <select id="days" multiple aria-label="Days"><option>Monday<option>Tuesday<option>Friday</select>
      <button onclick="log([opener_.textContent, mail.ariaChecked, ...[...days.selectedOptions].map((day) => day.text)].join('|'))">Apply</button>
      <script>const opener_ = document.getElementById('opener')</script>`,
    async performActions(page) {
      await clickElement(page.getByRole('combobox'));
      await clickElement(page.getByText('Old Town'));
      await clickElement(page.getByRole('switch'));
      await clickElement(page.getByText('Monday'));
      await clickElement(page.getByText('Friday'), { modifiers: ['ControlOrMeta'] });
      await clickElement(getButton(page, 'Apply'));
    },
    inputs: { 'Old Town': 'Riverside', 'Monday, Friday': 'Tuesday, Friday' },
    recordedLog: ['Old Town|true|Monday|Friday'],
    log: ['Riverside|true|Tuesday|Friday'],
    steps: 4,
  },
  {
    name: 'controls that already have the value, and send a request only on change',
    pages: () => ({
      '/': `<body onchange="fetch('/draft', { method: 'POST' })">
        <label>Tracker <select id="tracker" onchange="log('changed')"><option>Bug<option>Feature</select></label>
        <label><input id="watch" type="checkbox" checked> Watch</label>
        <button onclick="log(tracker.value + '|' + watch.checked)">Create</button>`,
      '/draft': '',
    }),
    async performActions(page) {
      await page.getByLabel('Watch').evaluate((checkbox: HTMLInputElement) => {
        checkbox.checked = false;
      });
      await selectByTyping(page.getByLabel('Tracker'), 'Feature');
      await clickElement(page.getByLabel('Watch'));
      await clickElement(getButton(page, 'Create'));
    },
    inputs: { Feature: 'Bug' },
    recordedLog: ['changed', 'Feature|true'],
    log: ['Bug|true'],
    steps: 3,
  },
];
