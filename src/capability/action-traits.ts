/**
 * What Rote needs to know about each action type. Code outside the recorder's, the executor's and the code generator's
 * handlers reads this table or an action's fields, not `action.type`. A field name means the same in every action.
 */

import {
  describeCheck,
  describeChord,
  describeTarget,
  describeTargetInRow,
  describeText,
  getClickVerb,
} from './phrases.ts';
import type { LocatePurpose } from './query.ts';
import type { Action, ActionOf, OptionMatch } from './schema.ts';
import { formatText } from './text.ts';

/** The input that an element must be able to receive. `present` requires nothing and leaves the page untouched. */
export type Use = 'present' | 'point' | 'hover' | 'toggle' | 'fill' | 'type' | 'append' | 'keys' | 'select';

export interface ActionTraits<Described = Action> {
  /** Returns the sentence for the action. It names inputs and never includes their values. */
  describe: (action: Described) => string;
  /** What the target must be ready for before the action is sent. */
  use: Use;
  /** Whether the target's own text identifies it (`act`) or varies from run to run (`read`). */
  purpose: LocatePurpose;
  /** Sends input to the page or navigates it. */
  interactive: boolean;
  /** Executing it twice has the same result as executing it once. */
  idempotent: boolean;
  /** Can activate a button or submit a form. */
  activates?: boolean;
  /** Clicks its target, which may focus a field, choose an option or follow a link. */
  clicks?: boolean;
  /** Enters its `value` as text. */
  entersText?: boolean;
  /** Only makes the next action's target available. */
  revealsTarget?: boolean;
  /** Loads a page through the browser, with no input to the current page. */
  navigates?: boolean;
  /** Moves a scroll position to `x` and `y`. */
  scrolls?: boolean;
  /** Present if its `value` can name an option of a `<select>`: the default of `by` in an imported action. */
  importedOptionMatch?: OptionMatch;
  /** A message that follows it may be the page's confirmation. */
  confirmable?: boolean;
  /** Sets a form control's value, which a reload discards. */
  setsValue?: boolean;
  /** Without a `target`, acts on the focused element. */
  usesFocus?: boolean;
  /** Its result is verified before the next target is focused, because an interruption would leave it in doubt. */
  blocksPrefetch?: boolean;
}

const PASSIVE = { use: 'present', purpose: 'read', interactive: false, idempotent: true } as const;
const IDEMPOTENT = { purpose: 'act', interactive: true, idempotent: true } as const;
const NON_IDEMPOTENT = { purpose: 'act', interactive: true, idempotent: false } as const;

const ACTION_TRAITS = {
  click: {
    ...NON_IDEMPOTENT,
    use: 'point',
    activates: true,
    clicks: true,
    confirmable: true,
    describe: (action) =>
      `${describeChord(action.modifiers, getClickVerb(action))} ${describeTargetInRow(action.target)}`,
  },
  hover: {
    ...IDEMPOTENT,
    use: 'hover',
    revealsTarget: true,
    describe: ({ target }) => `Hover over ${describeTarget(target)}`,
  },
  drag: {
    ...NON_IDEMPOTENT,
    use: 'point',
    confirmable: true,
    blocksPrefetch: true,
    describe: ({ target, to }) => `Drag ${describeTarget(target)} to ${describeTarget(to)}`,
  },
  fill: {
    ...IDEMPOTENT,
    use: 'fill',
    setsValue: true,
    entersText: true,
    // Only Chrome's Recorder fills a `<select>`, and it stores the value.
    importedOptionMatch: 'value',
    describe: ({ target, value }) =>
      value === '' ? `Clear ${describeTarget(target)}` : `Fill ${describeTarget(target)} with ${describeText(value)}`,
  },
  type: {
    ...NON_IDEMPOTENT,
    use: 'type',
    entersText: true,
    usesFocus: true,
    blocksPrefetch: true,
    describe: ({ value }) => `Type ${describeText(value)}`,
  },
  press: {
    ...NON_IDEMPOTENT,
    use: 'keys',
    activates: true,
    confirmable: true,
    usesFocus: true,
    describe: ({ key, modifiers }) => `Press ${describeChord(modifiers, key === ' ' ? 'Space' : key)}`,
  },
  select: {
    ...IDEMPOTENT,
    use: 'select',
    setsValue: true,
    confirmable: true,
    importedOptionMatch: 'labelOrValue',
    describe: ({ target, value }) => `Choose ${describeText(value)} in ${describeTarget(target)}`,
  },
  toggle: {
    ...IDEMPOTENT,
    use: 'toggle',
    setsValue: true,
    confirmable: true,
    describe: ({ target, checked }) =>
      typeof checked === 'boolean'
        ? `${checked ? 'Tick' : 'Untick'} ${describeTargetInRow(target)}`
        : `Set ${describeTarget(target)} to ${formatText(checked)}`,
  },
  upload: { ...NON_IDEMPOTENT, use: 'present', confirmable: true, describe: ({ input }) => `Attach {${input}}` },
  scroll: {
    ...IDEMPOTENT,
    use: 'present',
    purpose: 'read',
    revealsTarget: true,
    scrolls: true,
    describe: ({ target }) => `Scroll ${target ? describeTarget(target) : 'the page'}`,
  },
  goto: { ...IDEMPOTENT, use: 'present', navigates: true, describe: ({ url }) => `Go to ${describeText(url)}` },
  history: {
    ...NON_IDEMPOTENT,
    use: 'present',
    navigates: true,
    describe: ({ go }) => (go === 'reload' ? 'Reload the page' : `Go ${go}`),
  },
  wait: { ...PASSIVE, describe: () => 'Wait for the page' },
  check: { ...PASSIVE, describe: ({ check }) => `Check that ${describeCheck(check)}` },
  read: { ...PASSIVE, describe: ({ output, target }) => `Read {${output}} from ${describeTarget(target)}` },
} satisfies { [Type in Action['type']]: ActionTraits<ActionOf<Type>> };

type TraitTable = typeof ACTION_TRAITS;
type BooleanTrait = {
  [Name in keyof ActionTraits]-?: true extends ActionTraits[Name] ? Name : never;
}[keyof ActionTraits];
type TypeWith<Trait extends BooleanTrait> = {
  [Type in keyof TraitTable]: TraitTable[Type] extends Record<Trait, true> ? Type : never;
}[keyof TraitTable];

/** The actions whose row sets `Trait`. */
export type ActionWith<Trait extends BooleanTrait> = Extract<Action, { type: TypeWith<Trait> }>;

export const getActionTraits = ({ type }: Pick<Action, 'type'>): ActionTraits => ACTION_TRAITS[type] as ActionTraits;

/** Narrows an action, or a command built from one, to the types whose row sets `trait`. */
export const hasTrait = <Subject extends Pick<Action, 'type'>, Trait extends BooleanTrait>(
  action: Subject | undefined,
  trait: Trait,
): action is Extract<Subject, { type: TypeWith<Trait> }> =>
  action !== undefined && getActionTraits(action)[trait] === true;
