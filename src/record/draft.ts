/** The intermediate form between the two passes: actions and their effects, before values are bound to inputs. */

import type { ElementDescription } from '../capability/fingerprint.ts';
import type { Action, ActionOf, Modifier, Point } from '../capability/schema.ts';
import type { Snapshot } from '../evidence/snapshot.ts';
import type { ObservationOf, ObservedElement } from './observation.ts';

type RawTextEntry = Pick<ObservationOf<'text'>, 'mode' | 'kind' | 'value' | 'keys' | 'twin' | 'anew'> & {
  type: 'text';
  entries: string[];
};

export type SwitchChange = Pick<ObservationOf<'switched'>, 'folds' | 'on' | 'indicator' | 'evidence'>;

/** What each action type is recorded from, or `never` if it is not recorded. `ActionBuilder` converts each entry. */
interface RawActionByType {
  click: Pick<ObservationOf<'press'>, 'button' | 'modifiers' | 'point' | 'precise' | 'field' | 'option' | 'popup'> & {
    type: 'click';
    count: number;
    switched?: SwitchChange;
  };
  hover: { type: 'hover' };
  drag: { type: 'drag'; point: Point; to: ObservedElement; toPoint: Point };
  fill: RawTextEntry;
  type: RawTextEntry;
  press: { type: 'key'; key: string; modifiers: Modifier[]; switched?: SwitchChange };
  select: { type: 'select'; value: string; options: string[]; anew?: boolean };
  toggle: { type: 'toggle'; checked: boolean; gesture: Pick<ActionDraft, 'rawAction' | 'subject'> };
  upload: { type: 'upload'; files: ObservationOf<'upload'>['files'] };
  scroll: { type: 'scroll'; x: number; y: number };
  goto: { type: 'goto'; url: string };
  history: { type: 'history'; go: ActionOf<'history'>['go'] };
  wait: never;
  check: Pick<ObservationOf<'check'>, 'type' | 'kind' | 'text'>;
  read: Pick<ObservationOf<'read'>, 'type' | 'name' | 'as'>;
}

type RequireEveryType<Table extends Record<Action['type'], unknown>> = Table;

export type RawAction = RequireEveryType<RawActionByType>[keyof RawActionByType];

export interface RecordedEffects {
  navigation?: { from: string; to: string };
  requests: (Pick<ObservationOf<'request'>, 'method' | 'path' | 'ended'> & { late: boolean; delayMs: number })[];
  messages: (ObservationOf<'notice'> & { soon: boolean })[];
  dialogs: ObservationOf<'dialog'>[];
  writes?: ObservationOf<'write'>[];
  changed?: boolean;
  delayed?: boolean;
  lagged?: boolean;
  worded?: boolean;
  admitted?: boolean;
  opensTab?: boolean;
  download?: boolean;
}

export interface ActionDraft<Kind extends RawAction = RawAction> {
  rawAction: Kind;
  subject?: ObservedElement;
  /** When the action started, and when the user last interacted with it, in milliseconds since the epoch. */
  startedAt: number;
  updatedAt: number;
  tab: number;
  frame: number[];
  frames: ElementDescription[];
  origin?: string;
  effects: RecordedEffects;
}

export type ActionDraftOf<Type extends RawAction['type']> = ActionDraft<Extract<RawAction, { type: Type }>>;

export const hasActionType = <Type extends RawAction['type']>(
  draft: ActionDraft | undefined,
  type: Type,
): draft is ActionDraftOf<Type> => draft?.rawAction.type === type;

/** True if the action caused a navigation, new tab, download, dialog or direct request. */
export const hasReplayableEffect = ({ effects }: ActionDraft): boolean =>
  Boolean(
    effects.navigation ||
      effects.opensTab ||
      effects.download ||
      effects.dialogs.length ||
      effects.requests.some(({ late }) => !late),
  );

/** A document's URL at one moment, with its content if that was reported. */
export interface DocumentState {
  tab: number;
  frame: number[];
  timestamp: number;
  url: string;
  snapshot?: Snapshot;
}

export interface Timeline {
  pageStates: DocumentState[];
  startUrl?: string;
  drafts: ActionDraft[];
  notes: string[];
}
