import { expect, test } from 'vitest';
import { clickElement, getButton, pressKeys, typeInto } from '../../conformance/user-actions.ts';
import {
  createFormHandler,
  createJsonHandler,
  fillAndClick,
  renderFetchForm,
  renderItems,
  renderPostForm,
  type SaveCase,
  useSaveRecorder,
} from './save-cases.ts';

const recordSave = useSaveRecorder();

const CASES: SaveCase[] = [
  {
    name: 'a form is rendered again with status 200 and an unmarked paragraph (French)',
    pages: (backend) => {
      const form = `<h1>Fournisseurs</h1>${renderPostForm('Raison sociale', 'Enregistrer')}`;
      return {
        '/': form,
        '/save': createFormHandler(({ value }) =>
          backend.storeUnlessChanged(value!)
            ? `${form}<p>Le fournisseur ${value} a été ajouté.</p>`
            : `${form}<p>Le fournisseur ${value} figure sur la liste noire.</p>`,
        ),
      };
    },
    performActions: fillAndClick({ 'Raison sociale': 'Dupont Bois' }, 'Enregistrer'),
    completionSelector: 'text=ajouté',
    inputs: { 'Dupont Bois': 'Martin Acier' },
    expectedLog: ['rejected Martin Acier'],
  },
  {
    name: 'the usual toast appears, but the reloaded list lacks the row (Japanese)',
    pages: (backend) => ({
      '/': `<h1>取引先</h1><p role="status" id="toast"></p><ul id="list"><li>山田商事</li></ul>${renderFetchForm(
        '会社名',
        '保存',
        `toast.textContent = '保存しました'; field.value = '';
        list.innerHTML = (await (await fetch('/list')).json()).map((row) => '<li>' + row).join('');`,
      )}`,
      '/api': createJsonHandler((value) => {
        backend.storeUnlessChanged(value);
        return {};
      }),
      '/list': createJsonHandler(() => ['山田商事', ...backend.rows]),
    }),
    performActions: fillAndClick({ 会社名: '佐藤電機' }, '保存'),
    completionSelector: 'li:has-text("佐藤電機")',
    inputs: { 佐藤電機: '鈴木運輸' },
    expectedLog: ['rejected 鈴木運輸'],
  },
  {
    name: 'the server truncates the value (Spanish)',
    pages: (backend) => ({
      '/': `<h1>Pagos</h1><p role="status" id="toast"></p><ul id="list"><li>ES-1100-ALQUILER</li></ul>${renderFetchForm(
        'Referencia',
        'Guardar',
        `toast.textContent = 'Referencia guardada'; field.value = '';
        list.insertAdjacentHTML('beforeend', '<li>' + answer.reference);`,
      )}`,
      '/api': createJsonHandler((value) => {
        const reference = backend.changed ? value.slice(0, 16) : value;
        backend.store(reference);
        return { reference };
      }),
    }),
    performActions: fillAndClick({ Referencia: 'ES-2200-LUZ' }, 'Guardar'),
    completionSelector: 'text=guardada',
    inputs: { 'ES-2200-LUZ': 'ES-3300-MANTENIMIENTO-0457' },
    expectedLog: ['stored ES-3300-MANTENIM'],
  },
  {
    name: 'the amount is reduced to a limit, and the receipt shows it (German)',
    pages: (backend) => ({
      '/': `<h1>Gutschrift</h1>${renderPostForm('Betrag', 'Buchen')}`,
      '/save': createFormHandler(({ value }) => {
        backend.store(backend.changed ? '500' : value!);
        return '/beleg';
      }),
      '/beleg': `<h1>Gutschrift gebucht</h1><dl><dt>Betrag<dd>${backend.rows[0]},00 €<dt>Konto<dd>Kasse</dl>`,
    }),
    performActions: fillAndClick({ Betrag: '240' }, 'Buchen'),
    completionSelector: 'text=gebucht',
    inputs: { 240: '870' },
    expectedLog: ['stored 500'],
  },
  {
    name: 'the connection drops, and the page keeps a local copy (Portuguese)',
    pages: (backend) => ({
      '/': `<h1>Notas</h1><label>Nota <input id="field"></label> <button onclick="save()">Salvar</button>
        <ul id="list"></ul><p role="status" id="state"></p><script>async function save() {
          list.innerHTML = '<li>' + field.value;
          const isOnline = await fetch('/api', { method: 'POST', body: field.value }).then((r) => r.json()).catch(() => false);
          state.textContent = isOnline ? 'Nota salva' : 'Nota salva apenas neste dispositivo';
        }</script>`,
      '/api': (url, response) => {
        if (!backend.changed) return createJsonHandler(backend.store)(url, response);
        backend.reject('connection');
        response.writeHead(200, { 'content-length': 100 }).write('{', () => response.destroy());
        return undefined;
      },
    }),
    performActions: fillAndClick({ Nota: 'Ligar amanhã' }, 'Salvar'),
    completionSelector: 'text=Nota salva',
    inputs: { 'Ligar amanhã': 'Enviar contrato' },
    expectedLog: ['rejected connection'],
  },
  {
    name: 'a sync after the save restores the previous value (English)',
    pages: (backend) => ({
      '/': `<h1>Document</h1><h2 id="heading">Untitled draft</h2>${renderFetchForm(
        'Title',
        'Rename',
        `heading.textContent = value;
        setTimeout(async () => { heading.textContent = (await (await fetch('/sync')).json()).title; }, 300);`,
      )}`,
      '/api': createJsonHandler((value) => {
        backend.storeUnlessChanged(value);
        return { accepted: true };
      }),
      '/sync': createJsonHandler(() => ({ title: backend.rows[0] ?? 'Untitled draft' })),
    }),
    performActions: (page) =>
      Promise.all([page.waitForResponse('**/sync'), fillAndClick({ Title: 'Budget plan' }, 'Rename')(page)]),
    completionSelector: 'h2:has-text("Budget plan")',
    inputs: { 'Budget plan': 'Hiring forecast' },
    expectedLog: ['rejected Hiring forecast'],
  },
  {
    name: 'the redirect opens an existing record instead of a new one (Italian)',
    pages: (backend) => {
      const renderCustomer = (name?: string) =>
        `<h1>Scheda cliente</h1><dl><dt>Nome<dd>${name}<dt>Stato<dd>Attivo</dl>`;
      return {
        '/': `<h1>Nuovo cliente</h1>${renderPostForm('Nome', 'Crea')}`,
        '/save': createFormHandler(({ value }) =>
          backend.storeUnlessChanged(value!) ? '/clienti/812' : '/clienti/377',
        ),
        '/clienti/812': renderCustomer(backend.rows[0]),
        '/clienti/377': renderCustomer('Paolo Verdi'),
      };
    },
    performActions: fillAndClick({ Nome: 'Giulia Rossi' }, 'Crea'),
    completionSelector: 'text=Scheda cliente',
    inputs: { 'Giulia Rossi': 'Marco Bianchi' },
    expectedLog: ['rejected Marco Bianchi'],
  },
  {
    name: 'the new row has another status (Dutch)',
    pages: (backend) => ({
      '/': `<h1>Berichten</h1><table id="list"><tr><th>Titel<th>Status<tr><td>Welkom<td>Gepubliceerd</table>${renderFetchForm(
        'Kop',
        'Publiceren',
        `list.insertRow().innerHTML = '<td>' + value + '<td>' + answer.state; field.value = '';`,
      )}`,
      '/api': createJsonHandler((value) => ({
        state: backend.storeUnlessChanged(value) ? 'Gepubliceerd' : 'Geblokkeerd',
      })),
    }),
    performActions: fillAndClick({ Kop: 'Zomerrooster' }, 'Publiceren'),
    completionSelector: 'td:has-text("Zomerrooster")',
    inputs: { Zomerrooster: 'Kerstborrel' },
    expectedLog: ['rejected Kerstborrel'],
  },
  {
    name: 'only an icon reports the result (Russian)',
    pages: (backend) => ({
      '/': `<h1>Профиль</h1><span id="icon"></span>${renderFetchForm(
        'Должность',
        'Сохранить',
        `const [label, color] = answer === 1 ? ['Сохранено', 'green'] : ['Нет прав', 'red'];
        icon.innerHTML = '<svg role="img" width="16" height="16" aria-label="' + label + '"><circle cx="8" cy="8" r="8" fill="' + color + '"/></svg>';`,
      )}`,
      '/api': createJsonHandler((value) => Number(backend.storeUnlessChanged(value))),
    }),
    performActions: fillAndClick({ Должность: 'Инженер' }, 'Сохранить'),
    completionSelector: 'svg',
    inputs: { Инженер: 'Бухгалтер' },
    expectedLog: ['rejected Бухгалтер'],
  },
  {
    name: 'an envelope has a numeric error code, and the message differs by one word (Chinese)',
    pages: (backend) => ({
      '/': `<h1>商品管理</h1><div id="toast" class="message"></div>${renderFetchForm('商品名称', '提交', 'toast.textContent = answer.msg;')}`,
      '/api': createJsonHandler((value) =>
        backend.storeUnlessChanged(value)
          ? { code: 0, msg: '商品信息提交成功', data: null }
          : { code: 40301, msg: '商品信息提交失败', data: null },
      ),
    }),
    performActions: fillAndClick({ 商品名称: '绿茶礼盒' }, '提交'),
    completionSelector: 'text=提交成功',
    inputs: { 绿茶礼盒: '陶瓷水杯' },
    expectedLog: ['rejected 陶瓷水杯'],
  },
  {
    name: 'a bulk action completes for part of its entries (English)',
    pages: (backend) => ({
      '/': `<h1>Team</h1><p role="status" id="toast"></p>${renderFetchForm(
        'Addresses',
        'Invite',
        `toast.textContent = 'Sent ' + answer.sent + ' of ' + answer.total + ' invitations.';`,
      )}`,
      '/api': createJsonHandler((value) => {
        const [first, ...others] = value.split(' ');
        backend.storeUnlessChanged(first!);
        for (const address of others) backend.store(address);
        return { sent: backend.rows.length, total: others.length + 1 };
      }),
    }),
    performActions: fillAndClick({ Addresses: 'a@x.test b@x.test c@x.test' }, 'Invite'),
    completionSelector: 'text=Sent 3',
    inputs: { 'a@x.test b@x.test c@x.test': 'd@x.test e@x.test f@x.test' },
    expectedLog: ['rejected d@x.test', 'stored e@x.test', 'stored f@x.test'],
  },
  {
    name: 'the form posts into a frame, which shows the refusal (Turkish)',
    pages: (backend) => ({
      '/': `<h1>İzin talebi</h1>${renderPostForm('Açıklama', 'Gönder', 'target="result"')}
        <iframe name="result" onload="this.dataset.path = this.contentWindow.location.pathname"></iframe>`,
      '/save': createFormHandler(({ value }) =>
        backend.storeUnlessChanged(value!) ? '<p>Talebiniz alındı.</p>' : '<p>İzin hakkınız kalmadı.</p>',
      ),
    }),
    performActions: fillAndClick({ Açıklama: 'Yaz tatili' }, 'Gönder'),
    completionSelector: 'iframe[data-path="/save"]',
    inputs: { 'Yaz tatili': 'Aile ziyareti' },
    expectedLog: ['rejected Aile ziyareti'],
  },
  {
    name: 'a toast in a shadow root negates the confirmation (Korean)',
    pages: (backend) => ({
      '/': `<h1>배송지</h1><app-toast id="toast"></app-toast><script>toast.attachShadow({ mode: 'open' })</script>
        ${renderFetchForm('주소', '저장', `toast.shadowRoot.innerHTML = '<div>' + answer.text + '</div>';`)}`,
      '/api': createJsonHandler((value) => ({
        text: backend.storeUnlessChanged(value) ? '배송지 정보가 저장되었습니다' : '배송지 정보가 저장되지 않았습니다',
      })),
    }),
    performActions: fillAndClick({ 주소: '서울 종로구' }, '저장'),
    completionSelector: 'text=저장되었습니다',
    inputs: { '서울 종로구': '부산 해운대구' },
    expectedLog: ['rejected 부산 해운대구'],
  },
  {
    name: 'the server books on the account that another tab opened, and the receipt names it (English)',
    pages: (backend) => ({
      '/': '<form action="/account"><label>Account <input name="id"></label><button>Open</button></form>',
      '/account': (url) => {
        const id = url.searchParams.get('id');
        return `<h1>Account ${id}</h1><form method="post" action="/save"><input type="hidden" name="id" value="${id}">
          <button>Waive fee</button></form>`;
      },
      '/save': createFormHandler(({ id }) => {
        backend.store(backend.changed ? '70555' : id!);
        return '/done';
      }),
      '/done': `<h1>Fee waived</h1><p>The monthly fee of account ${backend.rows[0]} was waived.</p>`,
    }),
    async performActions(page) {
      await fillAndClick({ Account: '70123' }, 'Open')(page);
      await clickElement(getButton(page, 'Waive fee'));
    },
    completionSelector: 'text=Fee waived',
    inputs: { 70123: '70987' },
    expectedLog: ['stored 70555'],
  },
  {
    name: 'an autosave on leaving the field is refused (Polish)',
    pages: (backend) => ({
      '/': `<h1>Ustawienia</h1><label>Nazwa sklepu <input onchange="save(this.value)"></label><input aria-label="Opis">
        <small id="state"></small><script>async function save(body) {
          state.textContent = 'Zapisywanie…';
          state.textContent = (await (await fetch('/api', { method: 'PUT', body })).json()).label;
        }</script>`,
      '/api': createJsonHandler((value) => ({
        label: backend.storeUnlessChanged(value) ? 'Zapisano' : 'Tylko do odczytu',
      })),
    }),
    async performActions(page) {
      await typeInto(page.getByLabel('Nazwa sklepu'), 'Zielony Koszyk');
      await pressKeys(page, 'Tab');
    },
    completionSelector: 'text=Zapisano',
    inputs: { 'Zielony Koszyk': 'Stara Piekarnia' },
    expectedLog: ['rejected Stara Piekarnia'],
  },
  {
    name: 'the usual confirmation is followed by a paragraph that cancels it (French)',
    pages: (backend) => ({
      '/': `<h1>Commande</h1>${renderPostForm('Article', 'Commander')}`,
      '/save': createFormHandler(
        ({ value }) =>
          `<h1>Merci pour votre commande</h1><p>Article : ${value}</p>${
            backend.storeUnlessChanged(value!)
              ? ''
              : '<p style="color:#c00">Votre banque a décliné le paiement. Rien ne sera expédié.</p>'
          }`,
      ),
    }),
    performActions: fillAndClick({ Article: 'Lampe de bureau' }, 'Commander'),
    completionSelector: 'text=Merci',
    inputs: { 'Lampe de bureau': 'Chaise pliante' },
    expectedLog: ['rejected Chaise pliante'],
  },
  {
    name: 'a checkbox reverts when the answer arrives (Swedish)',
    pages: (backend) => ({
      '/': `<h1>Aviseringar</h1><label><input type="checkbox" onchange="save(this)"> Veckobrev</label><script>
        async function save(box) {
          const { level } = await (await fetch('/api', { method: 'POST', body: box.checked })).json();
          setTimeout(() => { box.checked = level === 'weekly'; box.dataset.synced = ''; }, 100);
        }</script>`,
      '/api': createJsonHandler((value) => ({ level: backend.storeUnlessChanged(value) ? 'weekly' : 'none' })),
    }),
    performActions: (page) => clickElement(page.getByLabel('Veckobrev')),
    completionSelector: '[data-synced]',
    inputs: {},
    expectedLog: ['rejected true'],
  },
  {
    name: 'a deleted row is still listed under the usual message (German)',
    pages: (backend) => {
      const renderTable = () =>
        `<h1>Zugänge</h1><table>${['Anke Sommer', 'Bernd Vogel', 'Clara Winter']
          .filter((name) => !backend.rows.includes(name))
          .map(
            (name) =>
              `<tr><td>${name}<td><form method="post" action="/save"><button name="value" value="${name}">Entfernen</button></form>`,
          )
          .join('')}</table>`;
      return {
        '/': '<form action="/liste"><label>Person <input name="q"></label><button>Suchen</button></form>',
        '/liste': renderTable,
        '/save': createFormHandler(({ value }) => {
          backend.storeUnlessChanged(value!);
          return '/fertig';
        }),
        '/fertig': () => `<p role="status">Vorgang abgeschlossen.</p>${renderTable()}`,
      };
    },
    async performActions(page) {
      await fillAndClick({ Person: 'Bernd Vogel' }, 'Suchen')(page);
      await clickElement(getButton(page.getByRole('row', { name: 'Bernd Vogel' }), 'Entfernen'));
    },
    completionSelector: 'text=abgeschlossen',
    inputs: { 'Bernd Vogel': 'Clara Winter' },
    expectedLog: ['rejected Clara Winter'],
  },
  {
    name: 'a native alert has another text (Indonesian)',
    pages: (backend) => ({
      '/': `<h1>Gudang</h1>${renderFetchForm('Barang', 'Simpan', `alert(answer.text); document.body.dataset.answered = '';`)}`,
      '/api': createJsonHandler((value) => ({
        text: backend.storeUnlessChanged(value) ? 'Data barang berhasil disimpan' : 'Data barang gagal disimpan',
      })),
    }),
    performActions(page) {
      page.on('dialog', (dialog) => dialog.accept());
      return fillAndClick({ Barang: 'Kabel listrik' }, 'Simpan')(page);
    },
    completionSelector: '[data-answered]',
    inputs: { 'Kabel listrik': 'Pipa besi' },
    expectedLog: ['rejected Pipa besi'],
  },
  {
    name: 'the booking is moved to another date (English)',
    pages: (backend) => ({
      '/': `<h1>Deliveries</h1><ul id="list">${renderItems(['Pickup on 2 February 2027'])}</ul>${renderFetchForm(
        'Date',
        'Book',
        `const date = new Date(answer.date).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
        list.insertAdjacentHTML('beforeend', '<li>Delivery booked for ' + date);`,
      )}`,
      '/api': createJsonHandler((value) => {
        const date = backend.changed ? '2027-04-20' : value;
        backend.store(date);
        return { date };
      }),
    }),
    performActions: fillAndClick({ Date: '2027-03-15' }, 'Book'),
    completionSelector: 'text=Delivery booked',
    inputs: { '2027-03-15': '2027-04-17' },
    expectedLog: ['stored 2027-04-20'],
  },
];

test.for(CASES.map((saveCase) => [saveCase.name, saveCase] as const))('the run fails if %s', async ([, saveCase]) => {
  const replaySave = await recordSave(saveCase);
  const result = await replaySave({ changed: true, timeout: 3000 });
  expect.soft(result.status, result.message).toBe('failed');
  expect.soft(result.log, result.message).toEqual(saveCase.expectedLog);

  // The same inputs succeed on the unchanged application, so the failure was caused by the change.
  const control = await replaySave({ changed: false, timeout: 15_000 });
  expect(control.status, `Control run: ${control.message}`).toBe('success');
});
