import type { Notation } from '../util/notation.ts';
import type { Fingerprint } from './fingerprint.ts';
import type { ListSnapshot } from './list-snapshot.ts';
import type { AddedRow } from './schema.ts';

/** The fingerprint of a single element, without its look-alikes. */
export type ElementTraits = Omit<Fingerprint, 'lookAlikes'>;

export type DerivedFacts = NonNullable<Fingerprint['derived']>;
export type RowFields = NonNullable<DerivedFacts['rowFields']>;

/** A value that identifies the target's entity, such as the member whose row contains the button. */
export interface EntityKey {
  field: 'name' | 'text' | 'label' | 'row' | 'section';
  value: string;
  notation?: Notation;
  /** Present if the value was only written, and so selects nothing. It is the value that the recording wrote. */
  recordedPayload?: string;
}

/**
 * - `act`: the element's own text is part of its identity.
 * - `read`: its content varies (an output, a checked text, a scroll container, a drop zone), so its label and location
 *   identify it.
 */
export type LocatePurpose = 'act' | 'read';

/** `before` is absent if the run has not executed the action that adds the row. */
export type AddedRowQuery = AddedRow & { before?: ListSnapshot };

/** A locator with this run's values filled in. */
export interface ElementQuery {
  xpath: string;
  fingerprint?: Fingerprint;
  /** Each key must occur in its field as whole words or by value. The rest of that field may differ from the recording. */
  keys: EntityKey[];
  /** This run's input values that differ from the recorded ones. A page that shows one may be about another record. */
  newValues?: string[];
  /** The recorded action on the element sent a write, so it is a command whatever its role. */
  sendsWrite?: boolean;
  selectors?: string[][];
  hint?: string;
  addedRow?: AddedRowQuery;
}
