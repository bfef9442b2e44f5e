/** Detects that the page set a field's value long after an action. That produces no mutation record. */
import { TIMEOUTS_MS } from '../../replay/wait-policy.ts';
import { getDeepActiveElement } from '../locate/shadow.ts';
import { type DocumentRecorder, toEpochMs } from './recorder.ts';

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const MAX_FIELD_COUNT = 500;
/** Replay waits longer than this after every action. */
const SNAPSHOT_DELAY_MS = TIMEOUTS_MS.shortTimer - 20;

const serializeFieldState = (field: Field): string => ('checked' in field && field.checked ? '+' : '-') + field.value;

export function captureLateValues(recorder: DocumentRecorder): void {
  let states: [Field, string][] = [];
  let snapshotTime = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function saveFieldStates(): void {
    const roots = new Set([document, (recorder.lastTarget?.getRootNode() ?? document) as ParentNode]);
    const fields = [...roots].flatMap((root) => [...root.querySelectorAll<Field>('input,select,textarea')]);
    const focused = getDeepActiveElement();
    states = fields
      .slice(0, MAX_FIELD_COUNT)
      .flatMap((field) => (field === focused ? [] : [[field, serializeFieldState(field)]]));
    snapshotTime = toEpochMs();
  }
  function reportIfChanged(editedElement?: Element): void {
    clearTimeout(timer);
    const hasChanged = ([field, state]: [Field, string]): boolean =>
      field !== editedElement && serializeFieldState(field) !== state;
    if (states.splice(0).some(hasChanged)) recorder.report({ type: 'changed', delayed: true }, snapshotTime);
  }

  for (const type of ['pointerdown', 'keydown', 'beforeinput'] as const) recorder.on(type, () => reportIfChanged());
  for (const type of ['pointerup', 'keyup', 'input'] as const) {
    const onEnd = (_: Event, element: Element): void => {
      reportIfChanged(element);
      timer = setTimeout(saveFieldStates, SNAPSHOT_DELAY_MS);
    };
    recorder.on(type, onEnd, recorder.options.scripted);
  }
}
