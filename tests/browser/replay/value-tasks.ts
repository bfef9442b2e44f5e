/** Tasks whose target follows a formatted or short value, or is in a row that the task adds. */
import type { Page } from 'playwright-core';
import type { Pages, SiteState } from '../../support/site.ts';

export interface ValueTask {
  name: string;
  pages(state: SiteState): Pages;
  performActions(page: Page): Promise<unknown>;
  /** New values, by recorded value. */
  inputs?: Record<string, string>;
  /** The site's log after a run. */
  log: string[];
  mustStop?: boolean;
}

const press = (page: Page, name: string, index = -1) => page.getByRole('button', { name }).nth(index).click();
const TABLE = `<table id=list onclick="event.target.matches('button') && log(event.target.closest('tr').cells[1].textContent)"></table>`;

/** A list that exists before the value is entered, so only the value selects a row. */
const createPickTask = (
  name: string,
  [recorded, current]: string[],
  [recordedCells, runCells]: string[][],
  expected?: string,
): ValueTask => ({
  name,
  pages: ({ changed }) => ({
    '/': `<label>Wert <input></label>${TABLE}<script>list.innerHTML = ${JSON.stringify(
      (changed ? runCells : recordedCells)
        .map((cell) => `<tr><td>Beleg<td>${cell}<td><button>Senden</button>`)
        .join(''),
    )}</script>`,
  }),
  async performActions(page) {
    await page.getByLabel('Wert').pressSequentially(recorded);
    await press(page, 'Senden', 0);
  },
  inputs: { [recorded]: current },
  log: expected ? [expected] : [],
  mustStop: !expected,
});

const createSearchTask = (name: string, recorded: string, current: string, script: string, log: string): ValueTask => ({
  name,
  pages: () => ({
    '/': `<label>Suche <input id=query></label><button onclick="find()">Los</button><ul id=list onclick="log(event.target.textContent)"></ul>
      <script>const rooms = ['12', '2', '21', '7', 'B', 'AB', 'C', 'BC'];
      const render = (shown) => (list.innerHTML = shown.map((room) => '<li><a href="#">Raum ' + room + '</a>').join(''));
      ${script}</script>`,
  }),
  async performActions(page) {
    await page.getByLabel('Suche').pressSequentially(recorded);
    await press(page, 'Los');
    await page.getByRole('link', { name: `Raum ${recorded}`, exact: true }).click();
  },
  inputs: { [recorded]: current },
  log: [log],
});
const RENDER_RESULTS = 'const find = () => render(rooms.filter((room) => room.includes(query.value)))';

interface InvoiceOptions {
  /** The numbers that are listed at the start of the recording, and of the run. */
  numbers?: number[][];
  /** The statement that adds `next` to `numbers` in the run. */
  runStatement?: string;
  statement?: string;
  row?: string;
  performActions?: ValueTask['performActions'];
}

function createInvoiceTask(name: string, expected: string | undefined, options: InvoiceOptions = {}): ValueTask {
  const { numbers = [[1000], [1000, 1001]], statement = 'numbers.push(next)', runStatement = statement } = options;
  const { row = '<tr data-id=$n><td>INV-$n<td>Retainer<td><button>Send</button>' } = options;
  const tag = row.startsWith('<tr') ? 'table' : 'div';
  return {
    name,
    pages: ({ changed }) => ({
      '/': `<button onclick="create()">New</button><${tag} id=list onclick="event.target.matches('button') && log(event.target.closest('[data-id]').dataset.id)"></${tag}>
        <script>let numbers = ${JSON.stringify(numbers[Number(Boolean(changed))])};
        const render = () => (list.innerHTML = numbers.map((n, i) => ${JSON.stringify(row)}.replaceAll('$n', n).replace('$i', i + 1)).join(''));
        function create() { const next = Math.max(1000, ...numbers) + 1; ${changed ? runStatement : statement}; render(); }
        render();</script>`,
    }),
    performActions:
      options.performActions ??
      (async (page) => {
        await press(page, 'New');
        await page.locator('[data-id="1001"] button').click();
      }),
    log: expected ? [expected] : [],
    mustStop: !expected,
  };
}

export const VALUE_TASKS: ValueTask[] = [
  createPickTask(
    'a German amount',
    ['1200', '3400.5'],
    [
      ['1.200,00 €', '80,00 €'],
      ['1.200,00 €', '3.400,00 €', '3.400,50 €'],
    ],
    '3.400,50 €',
  ),
  createPickTask(
    'a debit',
    ['1200', '3400'],
    [
      ['-$1,200.00', '$80.00'],
      ['$3,400.00', '-$3,400.00'],
    ],
    '-$3,400.00',
  ),
  createPickTask(
    'an amount that is only part of others',
    ['1200', '120'],
    [
      ['$1,200.00', '$80.00'],
      ['$1,200.00', '$120.50', '-$120.00'],
    ],
  ),
  createPickTask(
    'a French date',
    ['2027-03-14', '2027-08-02'],
    [
      ['14 mars 2027', '1 mai 2027'],
      ['14 mars 2027', '2 août 2027'],
    ],
    '2 août 2027',
  ),
  createPickTask(
    'a day-first date',
    ['2027-03-04', '2027-05-06'],
    [
      ['04/03/2027', '01/01/2027'],
      ['05/06/2027', '06/05/2027'],
    ],
    '06/05/2027',
  ),
  createSearchTask('a one-digit search with one result', '7', '2', RENDER_RESULTS, 'Raum 2'),
  createSearchTask('a one-letter search', 'B', 'C', RENDER_RESULTS, 'Raum C'),
  createSearchTask(
    'a short search that removes rows',
    '12',
    '2',
    'render(rooms); const find = () => [...list.children].forEach((item) => item.textContent.includes(query.value) || item.remove())',
    'Raum 2',
  ),
  ...['1', '2'].map(
    (quantity): ValueTask => ({
      name: `a quantity of ${quantity} and a page number`,
      pages: () => ({
        '/': `<label>Quantity <input></label><button onclick="pager.innerHTML = [1, 2, 3].map((n) => '<a href=#>Page ' + n + '</a> ').join('')">Add</button>
          <p id=pager onclick="log(event.target.textContent)">`,
      }),
      async performActions(page) {
        await page.getByLabel('Quantity').pressSequentially(quantity);
        await press(page, 'Add');
        await page.getByText(`Page ${quantity}`).click();
      },
      inputs: { [quantity]: '3' },
      log: [`Page ${quantity}`],
    }),
  ),
  createInvoiceTask('a row added at the top of a numbered list', '1002', {
    numbers: [[1000], [1001, 1000]],
    statement: 'numbers.unshift(next)',
    row: '<tr data-id=$n><td>$i<td>INV-$n<td><button>Send</button>',
  }),
  createInvoiceTask('the first row of an empty table', '1002', { numbers: [[], [1001]] }),
  createInvoiceTask('a card added to a list of divs', '1002', {
    row: '<div data-id=$n><b>Rechnung $n</b><div><button>Send</button></div></div>',
  }),
  createInvoiceTask('the first card of an empty list of divs', '1002', {
    numbers: [[], [1001]],
    row: '<div data-id=$n><b>Rechnung $n</b><div><button>Send</button></div></div>',
  }),
  createInvoiceTask('a row that pushes another out', '1002', {
    numbers: [
      [1000, 999, 998],
      [1001, 1000, 999],
    ],
    statement: 'numbers = [next, ...numbers.slice(0, 2)]',
  }),
  createInvoiceTask('a row that arrives late', '1002', {
    runStatement: 'setTimeout(() => { numbers.push(next); render(); }, 600)',
  }),
  createInvoiceTask('the first of two added rows', '1002', {
    async performActions(page) {
      await press(page, 'New');
      await press(page, 'New');
      await page.locator('[data-id="1001"] button').click();
    },
  }),
  createInvoiceTask('an old row after a row was added', '1000', {
    async performActions(page) {
      await press(page, 'New');
      await press(page, 'Send', 0);
    },
  }),
  createInvoiceTask('a row that is not added', undefined, { runStatement: '' }),
  createInvoiceTask('a row that arrives with that of another user', undefined, {
    runStatement: 'numbers.push(next, next + 1)',
  }),
];
