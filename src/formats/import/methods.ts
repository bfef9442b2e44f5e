import type { Action, Target } from '../../capability/schema.ts';
import type { CapabilityBuilder } from './capability-builder.ts';
import { parseKeyChord } from './keys.ts';

/** One call on an element, in the vocabulary that action caches, HyperAgent and Stagehand share. */
export interface MethodCall {
  method: string;
  target?: Target;
  argument?: string;
  /** The file's description of the element. */
  caption: string;
  context?: string;
}

const isPageRoot = ({ xpath, frames, frameIndex }: Target): boolean =>
  /^\/html\[1\](\/body\[1\])?$/.test(xpath) && !frames && !frameIndex;

function convertPageCall({ method, target, argument = '' }: MethodCall): Action | string | undefined {
  const elementTarget = target && !isPageRoot(target) ? target : undefined;
  switch (method) {
    case 'press': {
      const chord = parseKeyChord(argument || 'Enter');
      return chord ? { type: 'press', target: elementTarget, ...chord } : 'its key is unknown';
    }
    case 'nextChunk':
    case 'prevChunk':
      return { type: 'scroll', target: elementTarget, y: method === 'nextChunk' ? 1 : -1, unit: 'screens' };
    case 'scrollTo':
    case 'scrollToPercentage': {
      const y = Number.parseFloat(argument);
      return Number.isFinite(y)
        ? { type: 'scroll', target: elementTarget, y, unit: 'percent' }
        : 'it has no percentage';
    }
    default:
      return undefined;
  }
}

function convertElementCall(
  { method, target, argument = '', caption, context }: MethodCall,
  builder: CapabilityBuilder,
): Action | string {
  if (!target) return 'it names no element';
  switch (method) {
    case 'click':
      return { type: 'click', target, button: argument === 'right' || argument === 'middle' ? argument : undefined };
    case 'doubleClick':
      return { type: 'click', target, count: 2 };
    // Hovering brings the element into view.
    case 'scrollToElement':
    case 'scrollIntoView':
    case 'hover':
      return { type: 'hover', target };
    case 'check':
    case 'uncheck':
      return { type: 'toggle', target, checked: method === 'check' };
    case 'fill':
      return { type: 'fill', target, value: builder.bindValue(argument, { caption, context }) };
    case 'type':
      return { type: 'type', target, value: builder.bindValue(argument, { caption, context }), append: true };
    case 'selectOption':
    case 'selectOptionFromDropdown':
      return {
        type: 'select',
        target,
        value: builder.bindValue(argument, { caption, type: 'choice' }),
        by: 'labelOrValue',
      };
    default:
      return 'Rote does not know this method';
  }
}

/** Converts `call` to an action. An unsupported call gives no action, and a note in `builder`. */
export function convertMethodCall(call: MethodCall, builder: CapabilityBuilder): Action[] {
  const action = convertPageCall(call) ?? convertElementCall(call, builder);
  if (typeof action !== 'string') return [action];
  builder.skipStep(call.method || 'no method', action);
  return [];
}
