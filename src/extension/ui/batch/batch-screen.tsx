import { Download, Pause, Play, Square, Trash2 } from 'lucide';
import type { JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import { buildCsvReport } from '../../../batch/report.ts';
import { sendCommand } from '../../messages/send.ts';
import { deleteBatch, getBatch, listBatchRows } from '../../store/batches.ts';
import type { Batch } from '../../store/records.ts';
import { getRun } from '../../store/runs.ts';
import { Button } from '../controls/button.tsx';
import { openDialog } from '../controls/dialog.tsx';
import { Form } from '../controls/form.tsx';
import { FormDialog } from '../controls/form-dialog.tsx';
import { Notice } from '../controls/notice.tsx';
import { NotFoundScreen, Screen } from '../controls/screen.tsx';
import { downloadTextFile, toDownloadFileName } from '../exchange/download.ts';
import { PausedRunForm } from '../run/paused-run-form.tsx';
import { SecretFields } from '../run/secret-fields.tsx';
import { getCurrentTabId } from '../state/current-tab.ts';
import { navigateToRoute, type Route } from '../state/route.ts';
import { useStoreQuery } from '../state/use-store-query.ts';
import { BatchProgressBar } from './batch-list-item.tsx';
import { BatchRows } from './batch-rows.tsx';

function ResumeBatchForm({ batch }: { batch: Batch }): JSX.Element {
  const id = useId();
  const [secrets, setSecrets] = useState<Record<string, string>>({});
  const resume = async (): Promise<unknown> =>
    sendCommand({
      type: 'resume-batch',
      batchId: batch.id,
      tabId: await getCurrentTabId(),
      secrets: batch.secretsLost ? secrets : undefined,
    });
  const actions = (
    <Button kind="primary" icon={Play} formId={id}>
      Resume in this tab
    </Button>
  );
  return (
    <Form id={id} onSubmit={resume} actions={actions}>
      <SecretFields names={batch.secretsLost ? batch.secretNames : []} values={secrets} onChange={setSecrets} />
    </Form>
  );
}

function BatchControls({ batch: { id, pausing, runId } }: { batch: Batch }): JSX.Element {
  return (
    <div class="row end">
      <Button icon={Square} disabled={!runId} onPress={() => runId && sendCommand({ type: 'stop-run', runId })}>
        Stop now
      </Button>
      <Button icon={Pause} disabled={pausing} onPress={() => sendCommand({ type: 'pause-batch', batchId: id })}>
        {pausing ? 'Finishing this row' : 'Pause'}
      </Button>
    </div>
  );
}

async function downloadReport(batch: Batch): Promise<void> {
  downloadTextFile(
    toDownloadFileName(`${batch.capabilityName} report`, '.csv'),
    buildCsvReport(batch, await listBatchRows(batch.id)),
  );
}

function confirmDelete(batch: Batch, back: Route): void {
  const remove = async (): Promise<void> => {
    await deleteBatch(batch.id);
    await navigateToRoute(back);
  };
  openDialog(
    <FormDialog title="Delete this batch?" submitLabel="Delete" destructive onSubmit={remove}>
      <p>The record of which rows have run goes with it. Download the report first if you may need it.</p>
    </FormDialog>,
  );
}

export function BatchScreen({ id }: { id: string }): JSX.Element | null {
  const batch = useStoreQuery(() => getBatch(id), ['batches']);
  const pausedRunId = batch?.status === 'paused' ? batch.runId : undefined;
  const run = useStoreQuery(async () => (pausedRunId ? getRun(pausedRunId) : undefined), ['runs'], [pausedRunId]);
  if (!batch) return <NotFoundScreen itemName="batch" loading={batch === null} />;
  const { status, counts, message } = batch;
  const back: Route = { screen: 'capability', id: batch.capabilityId, tab: 'Batch' };
  const waitingRun = status === 'paused' && run?.status === 'paused' && run.tabId !== undefined && run;
  const allRowsPassed = status === 'done' && !counts.failed && !counts.review;
  const actions = (
    <>
      {status !== 'running' && !waitingRun && (
        <Button icon={Trash2} label="Delete this batch" onPress={() => confirmDelete(batch, back)} />
      )}
      <Button kind={status === 'done' ? 'primary' : undefined} icon={Download} onPress={() => downloadReport(batch)}>
        Download the report
      </Button>
    </>
  );
  return (
    <Screen title={batch.capabilityName} back={back} actions={actions}>
      <div class="content stack">
        <div class={status === 'done' ? undefined : 'card padded stack'}>
          {status !== 'done' && <BatchProgressBar batch={batch} title={batch.source} />}
          <div role="status" class="result">
            {status !== 'running' && !waitingRun && (
              <Notice
                tone={allRowsPassed ? 'good' : 'warn'}
                title={status === 'done' ? `Finished: ${batch.source}` : 'Paused'}
              >
                {message}
              </Notice>
            )}
          </div>
          {status === 'running' && <BatchControls batch={batch} />}
          {waitingRun ? <PausedRunForm run={waitingRun} /> : status === 'paused' && <ResumeBatchForm batch={batch} />}
        </div>
        <BatchRows batch={batch} />
      </div>
    </Screen>
  );
}
