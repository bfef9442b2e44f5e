import { type Flow, LOG_ON_SUBMIT } from '../flow.ts';
import { clickElement, getButton, pause, pressKeys, typeInto, typeKeys } from '../user-actions.ts';

export const textFlows: Flow[] = [
  {
    name: 'keyboard shortcuts, and activation with Tab and Space',
    pages:
      () => `<h1>Queue</h1><button onclick="log('first')">First</button><button onclick="log('second')">Second</button>
      <script>onkeydown = (event) => { if (event.key === 'k' && event.ctrlKey) { log('palette'); return false } if (event.key === '?') log('help') }</script>`,
    async performActions(page) {
      await clickElement(getButton(page, 'First'));
      await pressKeys(page, 'Tab', 'Space', 'Control+k', '?');
    },
    log: ['first', 'second', 'palette', 'help'],
    steps: 5,
  },
  {
    name: 'IME composition and pasted text',
    pages:
      () => `<form ${LOG_ON_SUBMIT}><label>Town <input name="town"></label><input aria-label="Source" readonly value="REF-2210" onfocus="select()">
      <label>Reference <input name="reference"></label><button>File</button></form>`,
    async performActions(page) {
      const cdp = await page.context().newCDPSession(page);
      await clickElement(page.getByLabel('Town'));
      for (const text of ['き', 'きょうと'])
        await cdp.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
      await cdp.send('Input.insertText', { text: '京都' });
      await pause();
      await clickElement(page.getByLabel('Source'));
      await pressKeys(page, 'ControlOrMeta+a', 'ControlOrMeta+c');
      await clickElement(page.getByLabel('Reference'));
      await pressKeys(page, 'ControlOrMeta+v');
      await clickElement(getButton(page, 'File'));
    },
    inputs: { 京都: '大阪', 'REF-2210': 'REF-9' },
    recordedLog: ['京都|REF-2210'],
    log: ['大阪|REF-9'],
    steps: 4,
  },
  {
    name: 'an input mask and a typeahead that handle key events',
    pages: () => `<label>Sort code <input id="code"></label><label>Bank <input id="bank" role="combobox"></label>
      <ul id="offers" role="listbox" onclick="log(sortCode + '|' + event.target.textContent); innerHTML = ''"></ul><script>
      let sortCode = '';
      code.onkeydown = (event) => {
        if (event.key.length > 1 || event.ctrlKey) return;
        if (/\\d/.test(event.key)) sortCode += event.key;
        code.value = sortCode.replace(/..(?=.)/g, '$&-');
        return false;
      };
      bank.onkeyup = () => (offers.innerHTML = ['Harbour Mutual', 'Hill Savings', 'Lakeside Trust'].filter((name) => name.startsWith(bank.value)).map((name) => '<li role="option">' + name).join(''));</script>`,
    async performActions(page) {
      await typeInto(page.getByLabel('Sort code'), '204517');
      await typeInto(page.getByLabel('Bank'), 'Hi');
      await clickElement(page.getByRole('option'));
    },
    inputs: { '20-45-17': '60-83-71', Hi: 'Lake', 'Hill Savings': 'Lakeside Trust' },
    recordedLog: ['204517|Hill Savings'],
    log: ['608371|Lakeside Trust'],
    steps: 2,
  },
  {
    name: 'date, time, range and colour inputs',
    pages:
      () => `<form ${LOG_ON_SUBMIT}><label>Day <input type="date" name="day"></label><label>Hour <input type="time" name="hour" value="09:00"></label>
      <label>Seats <input type="range" name="seats" max="10" value="2"></label><label>Ink <input type="color" name="ink"></label><button>Reserve</button></form>`,
    async performActions(page) {
      await clickElement(page.getByLabel('Day'), { position: { x: 8, y: 10 } });
      await typeKeys(page, '05052032');
      await clickElement(page.getByLabel('Hour'), { position: { x: 8, y: 10 } });
      await pressKeys(page, 'ArrowUp');
      await page.getByLabel('Seats').focus();
      await pressKeys(page, 'ArrowRight', 'ArrowRight');
      await clickElement(page.getByLabel('Ink'));
      await pause(400);
      await pressKeys(page, 'ArrowUp', 'Enter');
      await pause(200);
      await clickElement(getButton(page, 'Reserve'));
    },
    inputs: { '2032-05-05': '2033-12-24', '10:00': '16:45', 4: '9', '#030303': '#336699' },
    recordedLog: ['2032-05-05|10:00|4|#030303'],
    log: ['2033-12-24|16:45|9|#336699'],
    steps: 5,
  },
  {
    name: 'editable regions, a rich editor and a code editor',
    pages:
      () => `<link rel="stylesheet" href="/node_modules/codemirror/lib/codemirror.css"><script src="/node_modules/codemirror/lib/codemirror.js"></script>
      <script src="/node_modules/quill/dist/quill.js"></script><style>.CodeMirror { height: 60px }</style>
      <div id="minutes" contenteditable role="textbox" aria-label="Minutes"><b>Agreed:</b></div><div id="letter"></div><div id="rule"></div>
      <button onclick="log([minutes.textContent, rich.getText().trim(), code.getValue()].join('|'))">Keep</button>
      <script>const rich = new Quill('#letter'), code = CodeMirror(rule)</script>`,
    async performActions(page) {
      await typeInto(page.getByLabel('Minutes'), 'paint');
      await typeInto(page.locator('.ql-editor'), 'Dear all\nHello');
      await typeInto(page.locator('.CodeMirror'), 'limit = 5');
      await clickElement(getButton(page, 'Keep'));
    },
    inputs: { paint: 'sweep', 'Dear all\nHello': 'Dear <b>you</b>', 'limit = 5': 'limit = 80' },
    recordedLog: ['Agreed:paint|Dear all\nHello|limit = 5'],
    log: ['Agreed:sweep|Dear <b>you</b>|limit = 80'],
    steps: 4,
  },
];
