import type { JSX } from 'preact';
import type { BatchPlan, PlanOptions } from '../../../batch/plan.ts';
import type { Table } from '../../../batch/table.ts';
import type { Capability, Input } from '../../../capability/schema.ts';
import { SelectField } from '../controls/field.tsx';

interface Props {
  capability: Capability;
  plan: BatchPlan;
  tables: Table[];
  options: PlanOptions;
  onChange: (changes: PlanOptions) => void;
}

/** Options for parsing the file. Date order and decimal separator are shown only if a cell is ambiguous. */
export function ParseOptionFields({ capability, plan, tables, options, onChange }: Props): JSX.Element {
  const sheets = tables.flatMap(({ sheet, rows }) => (sheet && rows.length ? [[sheet, sheet] as const] : []));
  const hasRowErrors = (type: Input['type']): boolean =>
    capability.inputs.some(
      (input) => input.type === type && plan.problems.some((error) => error.row && error.input === input.name),
    );
  return (
    <>
      {sheets.length > 1 && (
        <SelectField
          label="Sheet"
          value={options.sheet ?? ''}
          options={[['', 'The one with these columns'], ...sheets]}
          onSelect={(sheet) => onChange({ sheet: sheet || undefined, columns: {} })}
        />
      )}
      {(options.dateOrder || hasRowErrors('date')) && (
        <SelectField<NonNullable<PlanOptions['dateOrder']> | ''>
          label="03/04/2025 means"
          value={options.dateOrder ?? ''}
          options={[
            ['', 'Choose'],
            ['day-first', '3 April'],
            ['month-first', 'March 4'],
          ]}
          onSelect={(order) => onChange({ dateOrder: order || undefined })}
        />
      )}
      {(options.decimal || hasRowErrors('number')) && (
        <SelectField<NonNullable<PlanOptions['decimal']> | ''>
          label="1,250 means"
          value={options.decimal ?? ''}
          options={[
            ['', 'Choose'],
            ['point', 'Twelve hundred and fifty'],
            ['comma', 'One and a quarter'],
          ]}
          onSelect={(decimal) => onChange({ decimal: decimal || undefined })}
        />
      )}
    </>
  );
}
