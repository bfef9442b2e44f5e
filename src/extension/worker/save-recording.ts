import { spliceRecording } from '../../capability/edit-splice.ts';
import { buildRecordedCapability, getRecordedFiles } from '../../record/recording.ts';
import { getCapability, listCapabilities, saveCapabilities, updateCapability } from '../store/capabilities.ts';
import { getFiles, putFiles } from '../store/files.ts';
import { clearRecording, listObservations } from '../store/recordings.ts';
import type { StoredRecording } from '../store/records.ts';
import { listRevisions } from '../store/revisions.ts';
import { listRuns } from '../store/runs.ts';

const MAX_BASE_NAME_LENGTH = 100;

/** Appends a number if `baseName` is in use: names default to the page title, which many apps never change. */
async function getUniqueName(id: string, baseName: string): Promise<string> {
  const usedNames = new Set((await listCapabilities()).filter((entry) => entry.id !== id).map(({ name }) => name));
  let name = baseName;
  for (let suffix = 2; usedNames.has(name); suffix++) name = `${baseName.slice(0, MAX_BASE_NAME_LENGTH)} (${suffix})`;
  return name;
}

/**
 * Converts the observations to a new capability, or to steps inserted `into` one, and then deletes them. Returns the
 * capability's id, or undefined if there were no steps. Safe to call again after an interruption.
 */
export async function saveRecording({ id, name, into, startedAt }: StoredRecording): Promise<string | undefined> {
  const observations = await listObservations(id);
  const recorded = buildRecordedCapability(observations, { id, name });
  const files = getRecordedFiles(observations);
  let savedId: string | undefined;

  if (recorded.steps.length && into && (await getCapability(into.capabilityId))) {
    savedId = into.capabilityId;
    const [[latestRun], revisions, storedFiles] = await Promise.all([
      listRuns(savedId, 1),
      listRevisions(savedId),
      getFiles(savedId),
    ]);
    if (!revisions.some(({ reason, at }) => reason === 'recording' && at >= startedAt)) {
      await updateCapability(
        savedId,
        (current) => {
          const { capability, renamed } = spliceRecording(current, into, recorded, latestRun?.inputs);
          for (const [input, inputFiles] of Object.entries(files))
            storedFiles[renamed.get(input) ?? input] = inputFiles;
          return capability;
        },
        { reason: 'recording' },
      );
      await putFiles(savedId, storedFiles);
    }
  } else if (recorded.steps.length) {
    savedId = id;
    await putFiles(id, files);
    await saveCapabilities([{ ...recorded, name: await getUniqueName(id, name) }], 'recording');
  }
  await clearRecording();
  return savedId;
}
