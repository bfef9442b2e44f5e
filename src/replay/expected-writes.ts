/** Resolves the guarded fields and response signatures of an action's recorded writes with this run's values. */
import { getEnteredNames } from '../capability/edit-evidence.ts';
import { isSecret } from '../capability/inputs.ts';
import type { Action, GuardedField, RecordedRequest, ResponseSignature } from '../capability/schema.ts';
import { formatText, getReferenceName, getReferences, resolveText } from '../capability/text.ts';
import type { ExpectedField } from '../evidence/write-guard.ts';
import { getRequestKey } from '../util/url-patterns.ts';
import type { Run } from './run-state.ts';
import type { ExpectedWrite } from './tab.ts';

const enteredNamesByRun = new WeakMap<Run, Set<string>>();

function resolveField(run: Run, request: RecordedRequest, field: GuardedField): ExpectedField | undefined {
  const enteredNames = enteredNamesByRun.get(run) ?? getEnteredNames(run.capability);
  enteredNamesByRun.set(run, enteredNames);
  const [name = ''] = getReferences(field.value).map(getReferenceName);
  const input = run.capability.inputs.find((candidate) => candidate.name === name);
  const value = resolveText(field.value, run.values);
  // A page may replace an empty value with its own default.
  if (!enteredNames.has(name) || !value.trim()) return;
  const otherWrites = run.recordedWrites.filter((write) => write !== request);
  // A late write may be sent during any action, and two inputs with one recorded value are both bound to the field.
  const alternatives = [request, ...otherWrites.filter(({ late }) => late || request.late)]
    .filter((write) => getRequestKey(write) === getRequestKey(request))
    .flatMap(({ fields = [] }) => fields.filter(({ path }) => path === field.path))
    .map((other) => resolveText(other.value, run.values));
  return {
    path: field.path,
    value,
    recordedValue: input?.default,
    labels:
      input?.type === 'choice' ? [input.default ?? [], input.suggestions ?? [], input.options ?? []].flat() : undefined,
    alternatives,
    isInOtherWrite: otherWrites.some(({ fields }) =>
      fields?.some((other) => formatText(other.value) === formatText(field.value)),
    ),
    isSecret: input !== undefined && isSecret(input),
  };
}

/** The response to a switch may be its new state, which follows the input. */
function withoutFlags({ shape, ...signature }: ResponseSignature): ResponseSignature {
  const entries = Object.entries(shape ?? {}).filter(([, kind]) => kind !== true);
  return { ...signature, ...(shape && { shape: Object.fromEntries(entries) }) };
}

/** Tells the tab which writes `action` is about to send. Makes no call for an action that has none. */
export async function expectWrites(run: Run, action: Action): Promise<void> {
  const hasVariableState = 'checked' in action && typeof action.checked !== 'boolean';
  const writes = (action.effects?.requests ?? []).flatMap((request): ExpectedWrite[] => {
    const { method, path, late, fields = [], responses = [] } = request;
    if (!fields.length && !responses.length) return [];
    const expectedFields = fields.flatMap((field) => resolveField(run, request, field) ?? []);
    return [
      {
        method,
        path,
        late,
        fields: expectedFields,
        responses: hasVariableState ? responses.map(withoutFlags) : responses,
      },
    ];
  });
  if (writes.length) await run.tab.expectWrites(writes);
}
