import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { planBatch } from '../../../batch/plan.ts';
import { readTables } from '../../../batch/read-tables.ts';
import { TABLE_LIMITS, type Table } from '../../../batch/table.ts';
import { isSecret } from '../../../capability/inputs.ts';
import type { Capability } from '../../../capability/schema.ts';
import { formatError } from '../../store/background-error.ts';
import { listBatches } from '../../store/batches.ts';
import { Dropzone } from '../controls/dropzone.tsx';
import { Field } from '../controls/field.tsx';
import { Notice } from '../controls/notice.tsx';
import { Section } from '../controls/section.tsx';
import { useStoreQuery } from '../state/use-store-query.ts';
import { BatchListItem } from './batch-list-item.tsx';
import { BatchSetup } from './batch-setup.tsx';

export function BatchTab({ capability }: { capability: Capability }): JSX.Element {
  const [sheet, setSheet] = useState<{ source: string; tables: Table[] }>();
  const [errorMessage, setErrorMessage] = useState<string>();
  const batches = useStoreQuery(() => listBatches(capability.id), ['batches']) ?? [];
  const headings = capability.inputs
    .filter((input) => !isSecret(input) && input.type !== 'file')
    .map(({ name }) => name);

  async function loadTables(source: string, content: File | string): Promise<void> {
    try {
      // One byte past the limit is enough for the reader to refuse a file.
      const tables = await readTables(
        typeof content === 'string'
          ? content
          : new Uint8Array(await content.slice(0, TABLE_LIMITS.bytes + 1).arrayBuffer()),
      );
      // Validate now: `planBatch` throws if there is no table, and `BatchSetup` cannot display that error.
      planBatch(capability, tables);
      setSheet({ source, tables });
      setErrorMessage(undefined);
    } catch (error) {
      setErrorMessage(formatError(error));
    }
  }

  if (sheet)
    return (
      <BatchSetup capability={capability} {...sheet} previousBatches={batches} onCancel={() => setSheet(undefined)} />
    );
  return (
    <>
      {headings.length ? (
        <Section title="New batch" description={`One run for each row. Head the columns ${headings.join(', ')}.`}>
          <Dropzone
            hint="Drop a CSV, TSV or Excel file"
            accept=".csv,.tsv,.txt,.xlsx,.xls,.ods"
            onFiles={([file]) => file && loadTables(file.name, file)}
          />
          <Field label="Or paste cells, with their headings">
            {(control) => (
              <textarea
                {...control}
                onPaste={(event) => {
                  event.preventDefault();
                  void loadTables('Pasted cells', event.clipboardData?.getData('text/plain') ?? '');
                }}
                onChange={({ currentTarget: { value } }) => value.trim() && loadTables('Typed cells', value)}
              />
            )}
          </Field>
        </Section>
      ) : (
        <Notice tone="plain">
          A batch gives each run other inputs, and this capability has none that a spreadsheet could fill.
        </Notice>
      )}
      {errorMessage && (
        <Notice tone="bad" alert>
          {errorMessage}
        </Notice>
      )}
      {batches.length > 0 && (
        <Section title="Batches">
          <ul class="card">
            {batches.map((batch) => (
              <li key={batch.id}>
                <BatchListItem batch={batch} />
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
