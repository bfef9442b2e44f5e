/** Tells the values that a recording only wrote (an amount, a memo) from those that select a record. */
import { isWrite } from '../util/url-patterns.ts';
import { getKeyReferences } from './bind.ts';
import type { Action, Capability, Input, Reference, Target } from './schema.ts';
import { getReferenceName, getReferences } from './text.ts';
import { getActionTargets, mapFingerprint } from './walk.ts';

/** A lookup may be a POST too, so a value that is built like a code or an address always stays a key. */
const IDENTIFIER = /^\S*[\d@]\S*$/;

const payloadsByCapability = new WeakMap<Capability, Map<Target, Input[]>>();

const sendsWrite = ({ effects }: Action): boolean => Boolean(effects?.requests?.some(isWrite));
const hasRecordedConfirmation = ({ effects }: Action): boolean =>
  Boolean(effects?.confirmation ?? effects?.signature?.messages?.length);

/** True if the target is one of several entries, or in markup that is made for several. */
function isListEntry({ xpath, fingerprint }: Target): boolean {
  const { name, text, label, row, lookAlikes = [] } = fingerprint ?? {};
  return (
    /\/(tr|li)\[/.test(xpath) ||
    lookAlikes.some((other) => other.name === name && other.text === text && (row ? other.label === label : true))
  );
}

/** The references that selected `target`, or that name the record in its URL or its heading. */
function getSelectingReferences(target: Target): Reference[] {
  const references: Reference[] = [];
  const isEntry = isListEntry(target);
  if (target.fingerprint)
    mapFingerprint(target.fingerprint, (text, field) => {
      const isContext = field === 'neighbours' || (!isEntry && (field === 'row' || field === 'label'));
      if (!isContext) references.push(...getReferences(text));
      return text;
    });
  return references;
}

function findPayloads({ steps, inputs }: Capability): Map<Target, Input[]> {
  const actions = steps.flatMap((step) => step.actions);
  const selectors = new Set(actions.flatMap(getActionTargets).flatMap(getSelectingReferences).map(getReferenceName));
  const payloads = new Map<Target, Input[]>();
  /** For each written input: whether the page confirmed the write. */
  const written = new Map<string, boolean>();
  let entered: string[] = [];
  for (const action of actions) {
    for (const target of written.size ? getActionTargets(action) : []) {
      const keys = getKeyReferences(target.fingerprint).map(({ reference }) => reference);
      const isPayload = ({ name, type, default: value = '' }: Input): boolean => {
        const key = keys.find((reference) => 'input' in reference && reference.input === name);
        if (!key || !written.has(name) || selectors.has(name)) return false;
        return type !== 'text' || key.notation !== undefined || !IDENTIFIER.test(value);
      };
      const found = inputs.filter(isPayload);
      const hasOtherKey = keys.some((key) => !found.some(({ name }) => name === getReferenceName(key)));
      // With no other key, the written values are all that names the record. A further write must not go without them.
      if (found.length && (hasOtherKey || (!sendsWrite(action) && found.every(({ name }) => written.get(name)))))
        payloads.set(target, found);
    }
    if ('value' in action) entered.push(...getReferences(action.value).map(getReferenceName));
    if (sendsWrite(action)) for (const name of entered) written.set(name, hasRecordedConfirmation(action));
    if (sendsWrite(action) || action.effects?.navigation || action.effects?.requests?.some(({ late }) => !late))
      entered = [];
  }
  return payloads;
}

/** The inputs that an earlier action of `capability` wrote, and that show near `target` without selecting it. */
export function getPayloadInputs(capability: Capability, target: Target): Input[] {
  const payloads = payloadsByCapability.get(capability) ?? findPayloads(capability);
  payloadsByCapability.set(capability, payloads);
  return payloads.get(target) ?? [];
}
