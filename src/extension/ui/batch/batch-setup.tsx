import { Play } from 'lucide';
import type { JSX } from 'preact';
import { useId, useMemo, useState } from 'preact/hooks';
import { type BatchPlan, type PlanOptions, planBatch } from '../../../batch/plan.ts';
import type { Table } from '../../../batch/table.ts';
import { isSecret } from '../../../capability/inputs.ts';
import type { Capability, Input } from '../../../capability/schema.ts';
import { sendCommand } from '../../messages/send.ts';
import type { Batch, RunSettings } from '../../store/records.ts';
import { Button } from '../controls/button.tsx';
import { SelectField } from '../controls/field.tsx';
import { Form } from '../controls/form.tsx';
import { Notes, TruncatedList } from '../controls/notes.tsx';
import { Notice } from '../controls/notice.tsx';
import { Section } from '../controls/section.tsx';
import { DataTable } from '../controls/table.tsx';
import { useInputFields } from '../run/input-fields.tsx';
import { RunOptionFields } from '../run/run-options.tsx';
import { getCurrentTabId } from '../state/current-tab.ts';
import { formatCount, formatTimeAgo } from '../state/format.ts';
import { navigateToRoute } from '../state/route.ts';
import { ParseOptionFields } from './parse-options.tsx';

const PREVIEW_ROW_COUNT = 5;
const MAX_VISIBLE_ERRORS = 10;
const SHARED_OPTION = 'shared';

/** An extension cannot open a file that a cell names, so a file input takes one value for the whole batch. */
const isAlwaysShared = (input: Input): boolean => input.type === 'file';

function PlanErrors({ plan: { problems } }: { plan: BatchPlan }): JSX.Element | null {
  if (!problems.length) return null;
  return (
    <Notice tone="bad" title={`${formatCount(problems.length, 'problem')} to fix before any row runs`} alert>
      <TruncatedList limit={MAX_VISIBLE_ERRORS} lines={problems.map(({ message }) => message)} />
    </Notice>
  );
}

function Preview({ plan: { rows, columns } }: { plan: BatchPlan }): JSX.Element | null {
  const names = Object.keys(columns);
  if (!names.length) return null;
  return (
    <DataTable
      label="Preview"
      headings={['Row', ...names]}
      rows={rows
        .slice(0, PREVIEW_ROW_COUNT)
        .map((row) => [
          row.number,
          ...names.map((name) => (Object.hasOwn(row.inputs, name) ? row.inputs[name] : '•••')),
        ])}
    />
  );
}

interface Props {
  capability: Capability;
  source: string;
  tables: Table[];
  previousBatches: Batch[];
  onCancel: () => void;
}

/** Matches a file's columns to the inputs, shows what will run, and starts it. */
export function BatchSetup({ capability, source, tables, previousBatches, onCancel }: Props): JSX.Element {
  const id = useId();
  const fields = useInputFields(capability);
  const [options, setOptions] = useState<PlanOptions>({});
  const [settings, setSettings] = useState<RunSettings>({});
  const plan = useMemo(() => {
    const sharedColumns = capability.inputs.filter(isAlwaysShared).map(({ name }) => [name, null]);
    const columns = { ...options.columns, ...Object.fromEntries(sharedColumns) };
    return planBatch(capability, tables, {
      ...options,
      columns,
      // A secret is entered once for all rows, unless the file has a column for it.
      shared: capability.inputs
        .filter((input) => isSecret(input) || columns[input.name] === null)
        .map(({ name }) => name),
    });
  }, [capability, tables, options]);
  const updateOptions = (changes: PlanOptions): void => setOptions({ ...options, ...changes });
  const hasColumn = ({ name }: Input): boolean => Object.hasOwn(plan.columns, name);
  const isUnmatched = ({ name }: Input): boolean => plan.problems.some(({ row, input }) => !row && input === name);
  const sharedInputs = capability.inputs.filter((input) => !hasColumn(input) && !isUnmatched(input) && !input.oneTime);
  const duplicateBatch = previousBatches.find(
    (batch) => batch.source === source && batch.total === plan.rows.length && batch.counts.pending < batch.total,
  );

  async function submitBatch(): Promise<void> {
    const inputs = await fields.collectValues(sharedInputs);
    if (!inputs || plan.problems.length) return;
    const rows = plan.rows.map((row, index) => ({
      number: row.number,
      inputs: row.inputs,
      secrets: plan.secrets[index],
    }));
    const tabId = await getCurrentTabId();
    const { batchId } = await sendCommand({
      type: 'start-batch',
      capabilityId: capability.id,
      tabId,
      source: source.slice(0, 300),
      rows,
      inputs,
      settings,
    });
    await navigateToRoute({ screen: 'batch', id: batchId });
  }

  const renderColumnSelect = (input: Input): JSX.Element => (
    <SelectField
      key={input.name}
      label={`Column for ${input.name}`}
      value={hasColumn(input) ? String(plan.columns[input.name]) : isUnmatched(input) ? '' : SHARED_OPTION}
      options={[
        ...(isUnmatched(input) ? [['', 'Choose'] as const] : []),
        ...plan.headings.map((heading, index) => [String(index), heading || `Column ${index + 1}`] as const),
        [SHARED_OPTION, 'None: one value for all rows'],
      ]}
      onSelect={(choice) =>
        updateOptions({
          columns: { ...options.columns, [input.name]: choice === SHARED_OPTION ? null : Number(choice) },
        })
      }
    />
  );

  const actions = (
    <>
      <Button onPress={onCancel}>Cancel</Button>
      <Button kind="primary" icon={Play} formId={id} disabled={plan.problems.length > 0}>
        Run {formatCount(plan.rows.length, 'row')}
      </Button>
    </>
  );
  return (
    <Form id={id} onSubmit={submitBatch} actions={actions}>
      <h2>
        {source} <span class="muted">{formatCount(plan.rows.length, 'row')}</span>
      </h2>
      <PlanErrors plan={plan} />
      <Preview plan={plan} />
      <ParseOptionFields
        capability={capability}
        plan={plan}
        tables={tables}
        options={options}
        onChange={updateOptions}
      />
      <details open={plan.problems.some(({ row }) => !row) || Boolean(options.columns)}>
        <summary>Columns</summary>
        <div class="stack">{capability.inputs.filter((input) => !isAlwaysShared(input)).map(renderColumnSelect)}</div>
      </details>
      {sharedInputs.length > 0 && <Section title="For all rows">{sharedInputs.map(fields.renderField)}</Section>}
      <Notes notes={plan.notes} />
      {duplicateBatch && (
        <Notice tone="warn" title="Has this file run before?">
          A batch of the same name and length began {formatTimeAgo(duplicateBatch.createdAt)}. This one would run every
          row again. To go on with that one, press Cancel and open it.
        </Notice>
      )}
      <RunOptionFields capability={capability} settings={settings} batch onChange={setSettings} />
    </Form>
  );
}
