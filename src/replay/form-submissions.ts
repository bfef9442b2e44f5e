/** Finds the form submissions that may commit although they send no write request, as a form with `method="get"` does. */
import { getActionTraits } from '../capability/action-traits.ts';
import type { Action, Capability, StoredFingerprint, Target } from '../capability/schema.ts';
import { getReferenceName, getReferences } from '../capability/text.ts';
import { isWrite } from '../util/url-patterns.ts';

/** Activating one of these enters a value or changes the view. */
const NON_SUBMITTING_ROLES = new Set<string | undefined>(
  'textbox searchbox combobox spinbutton slider listbox option checkbox radio switch tab'.split(' '),
);

/** A value that was entered and not yet submitted. */
interface EnteredValue {
  /** The inputs and outputs that it is made of. */
  names: string[];
  isSearch: boolean;
}

const getTarget = (action: Action): Target | undefined => ('target' in action ? action.target : undefined);

const isSearchControl = (fingerprint: StoredFingerprint | undefined): boolean =>
  fingerprint?.role === 'searchbox' || fingerprint?.type === 'search' || Boolean(fingerprint?.derived?.inSearch);

export const isLink = (action: Action): boolean => getTarget(action)?.fingerprint?.attributes?.href !== undefined;

/** True if the browser submits a form when the action's target is activated. */
function targetsSubmitButton(action: Action): boolean {
  const { xpath = '', fingerprint } = getTarget(action) ?? {};
  return xpath.includes('/form[') && (fingerprint?.type === 'submit' || fingerprint?.type === 'image');
}

/** True if the action can send a form, natively or through a script, and the recording saw a sign that it did. */
function maySubmit(action: Action): boolean {
  const { role, tag } = getTarget(action)?.fingerprint ?? {};
  if (!getActionTraits(action).activates || isLink(action)) return false;
  if ('key' in action ? action.key !== 'Enter' && !targetsSubmitButton(action) : NON_SUBMITTING_ROLES.has(role))
    return false;
  const { navigation, requests, confirmation, dialogs, opensTab, download } = action.effects ?? {};
  // A `<button>` in a form has the type `submit` by default, even if it only opens a menu. An `<input>` does not.
  if (tag === 'input' && targetsSubmitButton(action)) return true;
  return Boolean(navigation || requests?.some(({ late }) => !late) || confirmation || dialogs || opensTab || download);
}

/** The values by which the action selects its target. A heading, or a button's caption, may only echo what is submitted. */
function listKeyNames(action: Action): string[] {
  const { role, name, text, row, attributes, derived } = getTarget(action)?.fingerprint ?? {};
  const { values = [], key } = derived?.rowFields ?? {};
  const rowKeys = key && key.source !== 'user' ? key.indexes.map((index) => values[index]) : [];
  const ownTexts = role === 'button' ? [] : [name, text, attributes?.href];
  return [...ownTexts, row, derived?.rowLabel, ...rowKeys].flatMap(getReferences).map(getReferenceName);
}

/** The values that the URL held just before the action. */
const listUrlNames = ({ shows = [] }: Action): string[] =>
  shows.flatMap(({ area, value }) => (area === 'url' ? getReferences(value).map(getReferenceName) : []));

/** The values that the action's writes carry. Outside the path, one of `numericNames` may be an amount, not a key. */
const listWrittenNames = ({ effects }: Action, numericNames: ReadonlySet<string>): string[] =>
  (effects?.requests ?? [])
    .flatMap(({ fields = [] }) => fields)
    .flatMap(({ path, value }) =>
      getReferences(value)
        .map(getReferenceName)
        .filter((name) => path.startsWith('path.') || !numericNames.has(name)),
    );

/** Maps each name that `listNames` returns to the index of the last action for which it does. */
const indexLastUses = (actions: Action[], listNames: (action: Action) => string[]): Map<string, number> =>
  new Map(actions.flatMap((action, index) => listNames(action).map((name) => [name, index])));

/** The actions that submit a form with no structural evidence that it is only a lookup. */
export function findFormCommits({ steps, inputs }: Pick<Capability, 'steps' | 'inputs'>): Set<Action> {
  const actions = steps.flatMap((step) => step.actions);
  const numericNames = new Set(inputs.flatMap((input) => (/^\P{L}*$/u.test(input.default ?? '') ? input.name : [])));
  const lastKeyUses = indexLastUses(actions, (action) => [
    ...listKeyNames(action),
    ...listWrittenNames(action, numericNames),
  ]);
  const lastUrlUses = indexLastUses(actions, listUrlNames);

  function isLookup(action: Action, index: number, values: EnteredValue[]): boolean {
    if (isSearchControl(getTarget(action)?.fingerprint) && !('key' in action)) return true;
    if (values.length && values.every(({ isSearch }) => isSearch)) return true;
    const [value, ...otherValues] = values;
    if (!value || otherValues.length || action.effects?.confirmation !== undefined) return false;
    // Every GET form puts its value into the query. A value in the path names a record.
    const uses = action.effects?.navigation?.path.includes('*') ? [lastKeyUses, lastUrlUses] : [lastKeyUses];
    return value.names.some((name) => uses.some((indexByName) => (indexByName.get(name) ?? -1) > index));
  }

  const commits = new Set<Action>();
  /** By field, since a field may be filled twice. */
  const valuesByXpath = new Map<string | undefined, EnteredValue>();
  for (const [index, action] of actions.entries()) {
    const target = getTarget(action);
    // A value that selects this action's target has filtered a list. The action does not submit it.
    const keyNames = maySubmit(action) ? listKeyNames(action) : [];
    for (const [xpath, { names }] of valuesByXpath)
      if (names.some((name) => keyNames.includes(name))) valuesByXpath.delete(xpath);
    if ('value' in action || getActionTraits(action).setsValue) {
      const names = getReferences('value' in action ? action.value : undefined).map(getReferenceName);
      valuesByXpath.set(target?.xpath, { names, isSearch: isSearchControl(target?.fingerprint) });
    }
    const values = [...valuesByXpath.values()];
    const isSubmission = maySubmit(action) && (values.length > 0 || targetsSubmitButton(action));
    const isOnlyLookup = isSubmission && isLookup(action, index, values);
    if (isSubmission && !isOnlyLookup) commits.add(action);
    const { navigation, requests } = action.effects ?? {};
    const hasLeftForm = navigation
      ? !navigation.stays || isSubmission
      : requests?.some((request) => isWrite(request) && !request.late);
    if (isOnlyLookup || hasLeftForm || 'url' in action) valuesByXpath.clear();
  }
  return commits;
}
