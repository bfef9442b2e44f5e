import type { ActionDraft } from './draft.ts';
import type { ObservationOf } from './observation.ts';

/** An effect that starts within this time of an action counts as direct. It includes the duration of the press. */
export const DIRECT_EFFECT_WINDOW_MS = 500;

export type EffectObservation = ObservationOf<
  'changed' | 'landed' | 'notice' | 'dialog' | 'request' | 'write' | 'opened' | 'download'
>;

/** Adds `effect` to the effects recorded for `cause`. */
export function recordEffect(cause: ActionDraft, effect: EffectObservation): void {
  const { effects } = cause;
  const isDirect = effect.at - cause.updatedAt < DIRECT_EFFECT_WINDOW_MS;
  switch (effect.type) {
    case 'changed':
      effects.changed = true;
      effects.delayed ||= effect.delayed;
      effects.lagged ||= effect.lagged && `${effect.frame}` === `${cause.frame}`;
      effects.worded ||= effect.worded && `${effect.frame}` === `${cause.frame}`;
      break;
    case 'landed':
      effects.admitted = effect.admitted;
      break;
    case 'notice':
      if (!effect.frame.length || `${effect.frame}` === `${cause.frame}`)
        effects.messages.push({ ...effect, soon: isDirect });
      break;
    case 'dialog':
      cause.updatedAt = Math.max(cause.updatedAt, effect.closedAt);
      effects.dialogs.push(effect);
      break;
    case 'request':
      effects.requests.push({ ...effect, late: !isDirect, delayMs: Math.round(effect.at - cause.updatedAt) });
      break;
    case 'write':
      effects.writes ??= [];
      effects.writes.push(effect);
      break;
    case 'opened':
      effects.opensTab = true;
      break;
    case 'download':
      effects.download = true;
      break;
  }
}
