/** Adds to each recorded write the signatures of its responses, and the fields that carried an input. */
import type { Effects, GuardedField, Input, RecordedRequest, ResponseSignature } from '../capability/schema.ts';
import { computeDigest } from '../util/digest.ts';
import { buildPathPattern, getRequestKey, matchesPathPattern } from '../util/url-patterns.ts';
import { type ActionDraft, hasActionType } from './draft.ts';
import type { ObservationOf } from './observation.ts';

type RecordedWrite = ObservationOf<'write'>;

const MAX_SIGNATURE_COUNT = 8;
const MAX_GUARDED_FIELD_COUNT = 100;

/** One action of the recording. `inputCount` is the number of inputs that existed after it. */
export interface RecordedAction {
  draft: ActionDraft;
  effects?: Effects;
  inputCount: number;
}

/** A write is observed with its headers, and again with its body. */
function listWrites({ effects }: ActionDraft, { method, path }: RecordedRequest): RecordedWrite[] {
  const matching = (effects.writes ?? []).filter(
    (write) => write.method === method && matchesPathPattern(path, write.path),
  );
  return [...Map.groupBy(matching, ({ id }) => id).values()].flatMap(
    (versions) => versions.find(({ response }) => response.shape) ?? versions.slice(0, 1),
  );
}

function listSignatures(writes: RecordedWrite[], isLate: boolean, values: string[]): ResponseSignature[] {
  const signatures = writes.map(({ response }) => ({
    ...response,
    ...(response.redirect && { redirect: buildPathPattern(response.redirect, values) }),
  }));
  // The number of autosaves and polls depends on timing.
  return [...Map.groupBy(signatures, (signature) => JSON.stringify(signature)).values()]
    .flatMap((group) =>
      group.slice(0, 1).map((first) => ({ ...first, ...(group.length > 1 && !isLate && { count: group.length }) })),
    )
    .slice(-MAX_SIGNATURE_COUNT);
}

const isFieldEdit = (draft: ActionDraft): boolean =>
  hasActionType(draft, 'text') ||
  (hasActionType(draft, 'click') && draft.rawAction.field !== undefined) ||
  (hasActionType(draft, 'key') && draft.rawAction.key === 'Tab');

/** Mutates the `effects` of `actions`. `backgroundRequests` holds the keys of those that the page sends by itself. */
export function addWriteEvidence(actions: RecordedAction[], inputs: Input[], backgroundRequests: Set<string>): void {
  const values = inputs.flatMap((input) => input.default ?? []);
  const digests = inputs.map((input) => input.default && !input.prefixOf && computeDigest(input.default));
  /** The fields that held anything but an input in some write. A run cannot tell which write it has before it. */
  const variableFields = new Set<string>();
  const fieldsByRequest = new Map<RecordedRequest, GuardedField[]>();
  let submittedInputCount = 0;
  for (const { draft, effects, inputCount } of actions) {
    // An autosave may carry a form's earlier state, so the inputs that are still being edited are not guarded.
    if (!isFieldEdit(draft)) submittedInputCount = inputCount;
    for (const request of effects?.requests ?? []) {
      const writes = listWrites(draft, request);
      const fields = new Map<string, GuardedField>();
      for (const { path, digests: fieldDigests } of writes.flatMap((write) => write.fields ?? [])) {
        const matches = inputs
          .slice(0, submittedInputCount)
          .filter((_, index) => fieldDigests.includes(digests[index] || ''));
        if (!matches.length) variableFields.add(`${getRequestKey(request)} ${path}`);
        for (const { name } of matches) fields.set(`${path} ${name}`, { path, value: [{ input: name }] });
      }
      if (!writes.length) continue;
      fieldsByRequest.set(request, [...fields.values()]);
      const carriesInput = writes.some((write) => write.fields?.some((field) => field.digests.length));
      const isPolling = !carriesInput && writes.some((write) => backgroundRequests.has(getRequestKey(write)));
      if (!isPolling) request.responses = listSignatures(writes, Boolean(request.late), values);
    }
  }
  for (const [request, fields] of fieldsByRequest) {
    const stableFields = fields.filter(({ path }) => !variableFields.has(`${getRequestKey(request)} ${path}`));
    if (stableFields.length) request.fields = stableFields.slice(0, MAX_GUARDED_FIELD_COUNT);
  }
}
