import { utils, write } from '@e965/xlsx';
import * as fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { type PlanOptions, planBatch } from '../../../src/batch/plan.ts';
import { readTables } from '../../../src/batch/read-tables.ts';
import { buildCsvReport } from '../../../src/batch/report.ts';
import { TABLE_LIMITS } from '../../../src/batch/table.ts';
import { UsageError } from '../../../src/capability/errors.ts';
import type { Input } from '../../../src/capability/schema.ts';
import { readBatch } from '../../../src/node/batch.ts';
import { matchError } from '../../support/errors.ts';
import { buildCapabilityWithInputs } from './support.ts';

const member: Input = { name: 'memberNumber', type: 'text', label: 'Member no.', default: '1', required: true };
const amount: Input = { name: 'amount', type: 'number', default: '5' };
const due: Input = { name: 'due', type: 'date', default: '2026-01-01' };
const memo: Input = { name: 'memo', type: 'text', default: 'Rent' };

async function planFromSource(source: string | Uint8Array, inputs = [member, amount], options?: PlanOptions) {
  const batchPlan = planBatch(buildCapabilityWithInputs(inputs), await readTables(source), options);
  const values = batchPlan.rows.map((row) => Object.values(row.inputs).join('|'));
  return { ...batchPlan, values, errorText: batchPlan.problems.map((problem) => problem.message).join('\n') };
}

function buildWorkbook(sheets: Record<string, unknown[][]>, modifySheet?: (sheet: any) => void) {
  const book = utils.book_new();
  for (const [name, rows] of Object.entries(sheets)) {
    const sheet = utils.aoa_to_sheet(rows);
    modifySheet?.(sheet);
    utils.book_append_sheet(book, sheet, name);
  }
  return new Uint8Array(write(book, { type: 'array', bookType: 'xlsx' }));
}

describe('common file variants', () => {
  test.each([
    ['plain', 'memberNumber,amount\n01234,1250.50\n7,3'],
    ['Excel', '\uFEFFMember Number,AMOUNT\r\n01234,"1,250.50"\r\n7,3\r\n,\r\n'],
    ['semicolons and decimal commas', 'sep=;\nmember_number;amount\n01234;1.250,50\n7;3'],
    ['pasted cells', 'Member no.\tAmount (USD)\n01234 \t$1,250.50\n\n7\t3\n'],
    ['a title', 'Payments, March\n\namount,memberNumber,note\n1250.50,01234,x\n3,7,'],
    ['a total', 'memberNumber,amount\n01234,1250.50\n7,3\nTotal,1253.50'],
    ['a repeated header', 'memberNumber,amount\r01234,1250.50\rmemberNumber,amount\r7,3'],
    ['a text formula', 'memberNumber,amount\n"=""01234""",1250.50\n7,3.0E+00'],
  ])('%s', async (_, text) => {
    const { values, errorText } = await planFromSource(new TextEncoder().encode(text));
    expect([errorText, values]).toEqual(['', ['01234|1250.50', '7|3']]);
  });

  test('a single-column file is not split on commas', async () => {
    expect((await planFromSource('memo\nSmith, John\nAda', [memo])).values).toEqual(['Smith, John', 'Ada']);
  });
});

describe('ambiguous dates and numbers', () => {
  test.each([
    ['due\n03/04/2026\n25/04/2026', ['2026-04-03', '2026-04-25']],
    ['due\n03/04/2026\n04/25/2026', ['2026-03-04', '2026-04-25']],
    ['amount\n1.234\n2,5', ['1234', '2.5']],
    ['amount\n1.234\n2.5', ['1.234', '2.5']],
    ['amount\n1,234\n1,000,000', ['1234', '1000000']],
  ])('other values in the column disambiguate %j', async (text, expected) => {
    expect(await planFromSource(text, [due, amount])).toMatchObject({ values: expected, errorText: '' });
  });

  test.each([
    ['due\n03/04/2026', /Row 2, "due".*day first or month first/],
    ['due\n03/04/2026\n25/04/2026\n04/25/2026', /Row 2.*day first or month first/],
    ['amount\n1.234\n5', /Row 2.*1234 or 1.2340/],
  ])('%j is reported as ambiguous', async (text, message) => {
    expect((await planFromSource(text, [due, amount])).errorText).toMatch(message);
  });

  test('the dateOrder and decimal options disambiguate', async () => {
    const options = { dateOrder: 'day-first', decimal: 'comma' } as const;
    expect((await planFromSource('due;amount\n03/04/2026;1,234', [due, amount], options)).values).toEqual([
      '2026-04-03|1.234',
    ]);
  });
});

describe('validation errors', () => {
  test.each([
    ['memberNumber,amount\n1,2\n,3', /Row 3, "memberNumber": a value is required/],
    ['memberNumber,amount\n1,1,250', /Row 2: it has more cells/],
    ['memberNumber,amount\n1,2\nExported on Monday', /Row 3: it has 1 of/],
    ['memberNumber,amount\n1,"2\n3,4', /Row 2: a quotation mark/],
    ['memberNumber,amount\n#N/A,2', /spreadsheet error/],
    ['memberNumber,amount\n4.11111E+15,2', /lost digits/],
    ['memberNumber,amount\na\0,2', /control character/],
    ['memberNumber,amount,Amount\n1,2,3', /2 columns are named after "amount"/],
    ['memberNumber,amt\n1,2', /"amount" has no column, and no input takes "amt"/],
    ['1,2\n3,4', /No column is named after an input/],
    ['memberNumber,amount\n', /no row below the header/],
  ])('%j', async (text, message) => expect((await planFromSource(text)).errorText).toMatch(message));

  test('a column can be mapped or ignored', async () => {
    expect((await planFromSource('memberNumber,amt\n1,2', undefined, { columns: { amount: 'Amt' } })).values).toEqual([
      '1|2',
    ]);
    expect(
      (await planFromSource('who,amt\n1,2', undefined, { columns: { memberNumber: 0, amount: 1 } })).values,
    ).toEqual(['1|2']);
    expect(await planFromSource('memberNumber,amt\n1,2', undefined, { columns: { amount: null } })).toMatchObject({
      errorText: '',
    });
  });

  test('unreadable and oversized files are rejected', async () => {
    await expect(planFromSource('')).rejects.toThrow(matchError('INVALID_TABLE'));
    await expect(planFromSource(new Uint8Array([0x61, 0xe9, 0x0a]))).rejects.toThrow(matchError('FILE_ERROR', 'UTF-8'));
    await expect(planFromSource(new Uint8Array([0x50, 0x4b, 3, 4, 0]))).rejects.toThrow(matchError('INVALID_TABLE'));
    await expect(planFromSource(new Uint8Array(TABLE_LIMITS.bytes + 1))).rejects.toThrow(
      matchError('INVALID_TABLE', /20 MB/),
    );
    await expect(
      planFromSource(zipSync({ sheet: new Uint8Array(TABLE_LIMITS.unpackedBytes + 1) }, { level: 1 })),
    ).rejects.toThrow(matchError('INVALID_TABLE', '50 MB'));
    await expect(planFromSource(','.repeat(TABLE_LIMITS.cells + 1))).rejects.toThrow(
      matchError('INVALID_TABLE', /2000000 cells/),
    );
    expect((await planFromSource(`amount${' '.repeat(900_000)}(\n${'1'.repeat(900_000)}x`)).errorText).toMatch(
      /too long for a number/,
    );
    await expect(planFromSource('a\n'.repeat(TABLE_LIMITS.rows + 2))).rejects.toThrow(
      matchError('INVALID_TABLE', '100000 rows'),
    );
  });

  test('secrets are omitted from rows and errors', async () => {
    const pin: Input = { name: 'pin', type: 'secret', secret: true, pattern: '\\d+' };
    const { secrets, ...rest } = await planFromSource('memo,pin\na,8812\nb,hunter2', [memo, pin]);
    expect(secrets[0]).toEqual({ pin: '8812' });
    expect(rest.errorText).toMatch(/Row 3, "pin"/);
    expect(JSON.stringify(rest)).not.toMatch(/8812|hunter2/);
  });
});

describe('workbooks', () => {
  const buildNumberCell = (value: number, format: string) => ({ t: 'n', v: value, z: format });

  test('cells keep their padding, and lose no digit to their format', async () => {
    const rows = [
      ['memberNumber', 'amount', 'due', 'memo'],
      [
        buildNumberCell(1234, '00000'),
        buildNumberCell(1.234, '0.00'),
        buildNumberCell(46085, 'm/d/yy'),
        buildNumberCell(1234.5, '$#,##0'),
      ],
      [123456789012, 0.1 + 0.2, buildNumberCell(46085, 'dd/mm/yyyy'), buildNumberCell(46085, 'dd/mm/yyyy')],
    ];
    expect(
      await planFromSource(buildWorkbook({ Notes: [['Read me']], Data: rows }), [member, amount, due, memo]),
    ).toMatchObject({
      errorText: '',
      sheet: 'Data',
      values: ['01234|1.234|2026-03-04|1234.5', '123456789012|0.3|2026-03-04|04/03/2026'],
    });
  });

  test('two matching sheets require the sheet option', async () => {
    const file = buildWorkbook({ May: [['memo'], ['a']], June: [['memo'], ['b']] });
    expect((await planFromSource(file, [memo])).errorText).toMatch(/"May", "June"/);
    expect(await planFromSource(file, [memo], { sheet: 'June' })).toMatchObject({ errorText: '', values: ['b'] });
  });

  test('a hidden row is an error, and a merged cell applies to each of its rows', async () => {
    const file = buildWorkbook(
      {
        Data: [
          ['memberNumber', 'amount'],
          ['7', 1],
          [null, 2],
          ['8', 3],
        ],
      },
      (sheet) => {
        sheet['!merges'] = [utils.decode_range('A2:A3')];
        sheet['!rows'] = [{}, {}, {}, { hidden: true }];
      },
    );
    const { values, errorText } = await planFromSource(file);
    expect(values.slice(0, 2)).toEqual(['7|1', '7|2']);
    expect(errorText).toMatch(/^Row 4: it is hidden/);
  });
});

describe('the report', () => {
  const buildReport = (text: string) =>
    buildCsvReport({ outputs: [] }, [{ number: 2, inputs: { memo: text }, status: 'failed', message: text }]);

  test.each(['=1+1', '+SUM(A1)', '-2+3', '@x', '\t=1', ' =1', '=a\nb'])(
    '%j is escaped against formula injection',
    (text) => {
      expect(buildReport(text)).toContain(`"'${text}","'${text}"`);
    },
  );

  test('a negative number stays a number', () => expect(buildReport('-12.5')).toContain('"-12.5"'));

  test('can be parsed as a batch', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab ,;|\t\n"=+-@é漢1') }).map((value) => value.trim());
    await fc.assert(
      fc.asyncProperty(text, async (value) => {
        expect(await planFromSource(new TextEncoder().encode(buildReport(value)), [memo])).toMatchObject({
          errorText: '',
          values: [value],
        });
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

test('any text produces a plan or a usage error', async () => {
  const text = fc.string({ unit: fc.constantFrom('amount', 'due', '__proto__', ...',;\t\n\r"1./-E '), maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(text, async (source) => {
      const batchPlan = await planFromSource(source, [amount, due]).catch((error) => error);
      expect(batchPlan instanceof UsageError || batchPlan.rows.length + batchPlan.problems.length > 0).toBe(true);
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test('a shard index below 1 is rejected', async () => {
  const options = { cells: 'member\n1', shard: { index: 0, count: 2 } };
  await expect(readBatch(buildCapabilityWithInputs([{ name: 'member', type: 'text' }]), options)).rejects.toThrow(
    matchError('INVALID_ARGUMENT', 'shard'),
  );
});

test('rows that a report marks as already run are errors', async () => {
  const capability = buildCapabilityWithInputs([{ name: 'status', type: 'text' }]);
  const statuses = ['success', 'failed', 'review', 'outcome', 'pending'] as const;
  const rows = statuses.map((status, buildNumberCell) => ({
    number: buildNumberCell,
    status,
    inputs: { status: 'success' },
  }));
  const { problems } = planBatch(capability, await readTables(buildCsvReport(capability, rows)));
  expect(problems).toMatchObject([{ row: 2, message: expect.stringContaining('has run before') }, { row: 4 }]);
});
