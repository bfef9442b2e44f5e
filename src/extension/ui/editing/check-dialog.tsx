import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { bindText, bindUrl } from '../../../capability/bind.ts';
import { parseText } from '../../../capability/edit.ts';
import type { StepPosition } from '../../../capability/node-ids.ts';
import { type Capability, type Check, outcomeSchema, type Target, type Text } from '../../../capability/schema.ts';
import { formatText } from '../../../capability/text.ts';
import { getCapability } from '../../store/capabilities.ts';
import { openDialog } from '../controls/dialog.tsx';
import { SelectField, TextField } from '../controls/field.tsx';
import { FormDialog } from '../controls/form-dialog.tsx';
import { currentTab } from '../state/current-tab.ts';
import { showToast } from '../state/toast.ts';
import { editCapability } from './edit.ts';
import { bindFirstMatch, getCandidateValues, pickElement } from './element-picker.tsx';
import { PickButton } from './pick-button.tsx';

const CHECK_KIND_OPTIONS = [
  ['text', 'An element shows a text'],
  ['page', 'The page shows a text, anywhere'],
  ['not', 'The page does not show a text'],
  ['visible', 'An element is visible'],
  ['absent', 'An element is absent'],
  ['value', 'A field holds a value'],
  ['url', 'The address holds a text'],
] as const;
type CheckKindOption = (typeof CHECK_KIND_OPTIONS)[number][0];

function buildCheck(kind: CheckKindOption, target: Target | undefined, text: Text): Check {
  if (kind !== 'visible' && kind !== 'absent' && kind !== 'value' && !formatText(text).trim())
    throw new Error('Give the text to look for.');
  if (kind === 'url') return { kind, url: text };
  if (kind === 'page') return { kind: 'text', text };
  if (kind === 'not') return { kind: 'text', text, not: true };
  if (!target) throw new Error('Point at the element in the page first.');
  if (kind === 'text') return { kind, target, text };
  return kind === 'value' ? { kind, target, value: text } : { kind, target };
}

const toOutcomeCode = (text: string): string =>
  (text.toUpperCase().match(/[A-Z][A-Z0-9]*/g) ?? []).slice(0, 4).join('_').slice(0, 80);

interface Props {
  title: string;
  capability: Capability;
  /** Where the check runs; by default, after the last step. Values of inputs used by earlier steps may appear in the page. */
  position?: StepPosition;
  /** Asks for an outcome's code too. */
  outcome?: boolean;
  onAdd: (check: Check, code: string) => unknown;
}

export function CheckDialog({ title, capability, position, outcome, onAdd }: Props): JSX.Element {
  const [kind, setKind] = useState<CheckKindOption>('text');
  const [target, setTarget] = useState<Target>();
  const [suggestedText, setSuggestedText] = useState<Text>('');
  const [enteredText, setEnteredText] = useState('');
  const [code, setCode] = useState('');

  function suggestText(text: Text): void {
    setSuggestedText(text);
    setEnteredText(formatText(text));
  }

  async function selectKind(selectedKind: CheckKindOption): Promise<void> {
    setKind(selectedKind);
    if (selectedKind !== 'url') return kind === 'url' ? suggestText('') : undefined;
    const path = URL.parse(currentTab.value?.url ?? '')?.pathname ?? '';
    suggestText(bindFirstMatch(path, await getCandidateValues(capability, position), bindUrl));
  }

  async function pick(): Promise<void> {
    const valueSets = await getCandidateValues(capability, position);
    const picked = await pickElement(
      outcome ? 'Click the message in the page.' : 'Click what to check in the page.',
      'read',
      valueSets,
    );
    if (!picked) return;
    const isField = kind === 'value' || (kind === 'text' && picked.value !== undefined);
    if (isField) setKind('value');
    const text = bindFirstMatch(isField ? (picked.value ?? '') : picked.text, valueSets, bindText);
    setTarget(picked.target);
    suggestText(text);
    setCode((currentCode) => currentCode || toOutcomeCode(formatText(text).replace(/\{.*?\}/g, '')));
  }

  const add = (): unknown =>
    onAdd(buildCheck(kind, target, parseText(capability, enteredText, suggestedText)), code.trim());
  const example = capability.inputs.find((input) => input.default !== undefined)?.name;
  return (
    <FormDialog title={title} submitLabel="Add" onSubmit={add}>
      <SelectField
        label={outcome ? 'It has happened when' : 'What must be true'}
        value={kind}
        options={CHECK_KIND_OPTIONS}
        onSelect={selectKind}
      />
      {kind !== 'url' && <PickButton target={kind === 'page' || kind === 'not' ? undefined : target} onPress={pick} />}
      {kind !== 'visible' && kind !== 'absent' && (
        <TextField
          type="lines"
          label={kind === 'value' ? 'Value' : 'Text'}
          hint={`Keep only what is the same every time.${example ? ` Write {${example}} for that input's value.` : ''}`}
          value={enteredText}
          onInput={setEnteredText}
        />
      )}
      {outcome && (
        <TextField
          label="Code"
          placeholder="MEMBER_NOT_FOUND"
          hint="Results and reports show this."
          value={code}
          onInput={setCode}
        />
      )}
    </FormDialog>
  );
}

/** Opens a dialog that defines an outcome (an expected business result) from the current page. */
export async function openOutcomeDialog(id: string): Promise<void> {
  const capability = await getCapability(id);
  if (!capability) return;
  async function add(when: Check, code: string): Promise<void> {
    const issue = outcomeSchema.shape.code.safeParse(code).error?.issues[0];
    if (issue) throw new Error(`${issue.message}.`);
    await editCapability(id, (current) => ({ ...current, outcomes: [...current.outcomes, { code, when }] }));
    showToast(`From now on, this ends a run as ${code}.`);
  }
  openDialog(<CheckDialog title="Name an outcome" capability={capability} outcome onAdd={add} />);
}
