import { expect, test } from 'vitest';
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

const SHOW_TOAST = 'toast.textContent = answer.text;';
const TOAST = '<p role="status" id="toast"></p>';

const CASES: SaveCase[] = [
  {
    name: 'the message has another weekday, date and time (French)',
    pages: (backend) => ({
      '/': `<h1>Dossiers</h1>${TOAST}${renderFetchForm('Objet', 'Enregistrer', SHOW_TOAST)}`,
      '/api': createJsonHandler((value) => {
        backend.store(value);
        const date = backend.changed ? 'mercredi 3 février 2027 à 08:05' : 'samedi 9 janvier 2027 à 16:40';
        return { text: `Dossier enregistré le ${date}.` };
      }),
    }),
    performActions: fillAndClick({ Objet: 'Bail commercial' }, 'Enregistrer'),
    completionSelector: 'text=enregistré',
    inputs: { 'Bail commercial': 'Permis de construire' },
    expectedLog: ['stored Permis de construire'],
  },
  {
    name: 'the message names another person (English)',
    pages: (backend) => ({
      '/': `<h1>Support</h1>${TOAST}${renderFetchForm('Subject', 'Create', SHOW_TOAST)}`,
      '/api': createJsonHandler((value) => {
        backend.store(value);
        return { text: `Ticket created and assigned to ${backend.changed ? 'Kenji Watanabe' : 'Maria Lopez'}.` };
      }),
    }),
    performActions: fillAndClick({ Subject: 'Printer offline' }, 'Create'),
    completionSelector: 'text=assigned',
    inputs: { 'Printer offline': 'Badge reader broken' },
    expectedLog: ['stored Badge reader broken'],
  },
  {
    name: 'the list is sorted differently and has other rows (German)',
    pages: (backend) => {
      const rows = backend.changed
        ? ['Zwickau', ...backend.rows, 'Erfurt', 'Bonn']
        : ['Aachen', 'Bonn', ...backend.rows];
      return {
        '/': `<h1>Standorte</h1>${renderPostForm('Stadt', 'Anlegen')}<ul>${renderItems(rows)}</ul>`,
        '/save': createFormHandler(({ value }) => backend.store(value!) && '/'),
      };
    },
    performActions: fillAndClick({ Stadt: 'Kassel' }, 'Anlegen'),
    completionSelector: 'li:has-text("Kassel")',
    inputs: { Kassel: 'Leipzig' },
    expectedLog: ['stored Leipzig'],
  },
  {
    name: 'the new row is on the second page of the list (Spanish)',
    pages: (backend) => {
      const rows = [
        ...(backend.changed ? ['Aceite', 'Arroz', 'Azúcar', 'Café'] : ['Aceite', 'Arroz']),
        ...backend.rows,
      ];
      const list = `<ul>${renderItems(rows.slice(0, 4))}</ul><p>${rows.length} productos</p>
        ${rows.length > 4 ? '<nav><a href="?page=2">Siguiente</a></nav>' : ''}`;
      return {
        '/': `<h1>Productos</h1>${renderPostForm('Nombre', 'Añadir')}${list}`,
        '/save': createFormHandler(({ value }) => backend.store(value!) && '/productos'),
        '/productos': `<h1>Productos</h1><p role="status">Producto añadido.</p>${list}`,
      };
    },
    performActions: fillAndClick({ Nombre: 'Harina' }, 'Añadir'),
    completionSelector: 'text=añadido',
    inputs: { Harina: 'Vinagre' },
    expectedLog: ['stored Vinagre'],
  },
  {
    name: 'the API has another path and response shape (English)',
    pages: (backend) => ({
      '/': `<h1>Labels</h1>${TOAST}<ul id="list"><li>Bug</li></ul>${renderFetchForm(
        'Label',
        'Add',
        `toast.textContent = 'Label added.'; list.insertAdjacentHTML('beforeend', '<li>' + value);`,
        backend.changed ? '/graphql' : '/api/labels',
      )}`,
      '/api/labels': createJsonHandler((value) => ({ ok: backend.store(value), id: 4 })),
      '/graphql': createJsonHandler((value) => backend.store(value) && { data: { addLabel: { id: 'L5' } } }),
    }),
    performActions: fillAndClick({ Label: 'Regression' }, 'Add'),
    completionSelector: 'text=Label added',
    inputs: { Regression: 'Performance' },
    expectedLog: ['stored Performance'],
  },
  {
    name: 'the amount is formatted with separators that the recorded amount did not need (Portuguese)',
    pages: (backend) => ({
      '/': `<h1>Despesas</h1>${renderPostForm('Valor', 'Lançar')}`,
      '/save': createFormHandler(({ value }) => {
        backend.store(value!);
        const amount = Number(value).toLocaleString('pt-BR', { style: 'currency', currency: 'BRL' });
        return `<h1>Despesa lançada</h1><p>Total de ${amount} na conta principal.</p>`;
      }),
    }),
    performActions: fillAndClick({ Valor: '85' }, 'Lançar'),
    completionSelector: 'text=lançada',
    inputs: { 85: '12450.5' },
    expectedLog: ['stored 12450.5'],
  },
  {
    name: 'the receipt has another layout and an added footer (English)',
    pages: (backend) => ({
      '/': `<h1>Donate</h1>${renderPostForm('Donor', 'Submit')}`,
      '/save': createFormHandler(({ value }) => backend.store(value!) && '/receipt'),
      '/receipt': backend.changed
        ? `<main><section><h2>Donation received</h2><table><tr><th>Receipt no.<td>R-5120<tr><th>Given by<td>${backend.rows[0]}</table>
          </section></main><footer>Registered charity since 1998. <a href="/">Give again</a></footer>`
        : `<h1>Donation received</h1><dl><dt>Donor<dd>${backend.rows[0]}<dt>Receipt<dd>R-4471</dl>`,
    }),
    performActions: fillAndClick({ Donor: 'Ada Byron' }, 'Submit'),
    completionSelector: 'text=received',
    inputs: { 'Ada Byron': 'Alan Moore' },
    expectedLog: ['stored Alan Moore'],
  },
  {
    name: 'an unrelated live feed shows other entries (Italian)',
    pages: (backend) => {
      const entries = backend.changed
        ? ['Sara ha chiuso una segnalazione', 'Nuovo ordine da Torino', 'Il corriere è in ritardo']
        : ['Luca ha caricato un documento', 'Riunione spostata a domani', 'Elena ha scritto un commento'];
      return {
        '/': `<h1>Attività</h1>${TOAST}${renderFetchForm('Titolo', 'Salva', SHOW_TOAST)}
          <aside><h2>Novità</h2><div id="feed" aria-live="polite"></div></aside><script>
          let entryIndex = 0;
          setInterval(() => {
            feed.insertAdjacentHTML('afterbegin', '<p>' + ${JSON.stringify(entries)}[entryIndex++ % 3] + '</p>');
            feed.children[2]?.remove();
          }, 250);</script>`,
        '/api': createJsonHandler((value) => backend.store(value) && { text: 'Attività salvata.' }),
      };
    },
    performActions: fillAndClick({ Titolo: 'Inventario' }, 'Salva'),
    completionSelector: 'text=salvata',
    inputs: { Inventario: 'Fatturazione' },
    expectedLog: ['stored Fatturazione'],
  },
  {
    name: 'a count in the message changes the plural form (Polish)',
    pages: (backend) => ({
      '/': `<h1>Koszyk</h1>${TOAST}${renderFetchForm('Towar', 'Dodaj', SHOW_TOAST)}`,
      '/api': createJsonHandler((value) => {
        backend.store(value);
        return { text: `Dodano do koszyka. Masz teraz ${backend.changed ? '5 produktów' : '1 produkt'}.` };
      }),
    }),
    performActions: fillAndClick({ Towar: 'Herbata' }, 'Dodaj'),
    completionSelector: 'text=Dodano',
    inputs: { Herbata: 'Czekolada' },
    expectedLog: ['stored Czekolada'],
  },
  {
    name: 'every page has a new maintenance banner (Japanese)',
    pages: (backend) => {
      const banner = backend.changed ? '<div role="alert">日曜日の深夜にメンテナンスを行います。</div>' : '';
      return {
        '/': `${banner}<h1>会議室予約</h1>${renderPostForm('件名', '予約')}`,
        '/save': createFormHandler(({ value }) => backend.store(value!) && '/done'),
        '/done': `${banner}<h1>予約が完了しました</h1><p>件名：${backend.rows[0]}</p>`,
      };
    },
    performActions: fillAndClick({ 件名: '定例会議' }, '予約'),
    completionSelector: 'text=完了',
    inputs: { 定例会議: '採用面接' },
    expectedLog: ['stored 採用面接'],
  },
];

test.for(CASES.map((saveCase) => [saveCase.name, saveCase] as const))(
  'the run succeeds if %s',
  async ([, saveCase]) => {
    const replaySave = await recordSave(saveCase);
    const result = await replaySave({ changed: true, timeout: 8000 });
    expect(result.status, result.message).toBe('success');
    expect(result.log).toEqual(saveCase.expectedLog);
  },
);
