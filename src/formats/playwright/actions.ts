import type { ActionWith } from '../../capability/action-traits.ts';
import { isOptionClick } from '../../capability/choices.ts';
import { toPortableModifiers } from '../../capability/modifiers.ts';
import type { Action, ActionOf, Point, Target } from '../../capability/schema.ts';
import { getOptionMatch } from '../../capability/select-options.ts';
import { getActionTargets } from '../../capability/walk.ts';
import { buildAssertion, buildCheckedExpression } from './checks.ts';
import { buildCall, buildMemberAccess, buildObjectLiteral, toStringLiteral } from './code.ts';
import { getEditorClass, hasReferences } from './locator-candidates.ts';
import { buildTargetLocator } from './locators.ts';
import { type ScriptContext, UnsupportedExportError } from './script.ts';

const NAMED_KEY =
  /^(Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right)|F([1-9]|1[0-2])|ContextMenu|Pause|PrintScreen|(Caps|Num|Scroll)Lock|Shift|Control|Alt|Meta|[ -~])$/;

/** Pages follow a drag by its moves, and many ignore a single jump. */
const DRAG_STEPS = 12;

const buildPointLiteral = (point: Point | undefined): string | undefined =>
  point && buildObjectLiteral({ x: point.x, y: point.y });

function isHiddenInput({ fingerprint }: Target): boolean {
  const [, , width = 0, height = 0] = fingerprint?.box ?? [];
  return fingerprint?.tag === 'input' && Math.min(width, height) <= 1;
}

export function locateToggle(target: Target, page: string, script: ScriptContext): string {
  if (!target.fingerprint || !isHiddenInput(target)) return buildTargetLocator(target, page, script);
  const { role: _hiddenElementsHaveNone, ...hidden } = target.fingerprint;
  return buildTargetLocator({ ...target, fingerprint: hidden }, page, script);
}

/** An option with no role is found by its text, which the box around the select's own field may show too. */
export function locateClickTarget(action: ActionWith<'clicks'>, page: string, script: ScriptContext): string {
  const locator = buildTargetLocator(action.target, page, script);
  if (action.target.fingerprint?.role || !isOptionClick(action, [...script.inputs.values()])) return locator;
  return `${locator}.locator(':scope:not(:has([role=combobox]))')`;
}

/** Generates the code for the actions of one tab. */
class ActionWriter {
  constructor(
    private readonly script: ScriptContext,
    private readonly page: string,
    /** The target of the action that follows in the same tab. */
    private readonly nextTarget: Target | undefined,
  ) {}

  buildLines(action: Action): string[] {
    const { script, page } = this;
    switch (action.type) {
      case 'click':
        return [...this.buildStateAssertion(action), this.buildClick(action)];
      case 'hover':
        return [`await ${this.buildLocator(action.target)}.hover();`];
      case 'drag': {
        const [sourcePosition, targetPosition] = [action.point, action.toPoint].map(buildPointLiteral);
        const options = buildObjectLiteral({ sourcePosition, targetPosition, steps: DRAG_STEPS });
        return [`await ${this.buildLocator(action.target)}.dragTo(${this.buildLocator(action.to)}, ${options});`];
      }
      case 'fill':
        return this.buildFill(action);
      case 'type':
        return this.buildType(action);
      case 'press':
        return [this.buildPress(action)];
      case 'select':
        return [this.buildSelect(action)];
      case 'toggle':
        return [this.buildToggle(action)];
      case 'upload': {
        const files = buildMemberAccess('inputs', action.input);
        return [
          `await ${action.target ? `${this.buildLocator(action.target)}.setInputFiles` : '(await chooser).setFiles'}(${files});`,
        ];
      }
      case 'scroll':
        return this.buildScroll(action);
      case 'goto':
        return [`await ${page}.goto(${script.buildTextExpression(action.url)});`];
      case 'history':
        return [`await ${page}.${{ back: 'goBack', forward: 'goForward', reload: 'reload' }[action.go]}();`];
      case 'wait':
        return [`await ${page}.waitForLoadState();`];
      case 'check':
        return [buildAssertion(action.check, page, script)];
      case 'read':
        return [`${buildMemberAccess('outputs', action.output)} = ${this.buildRead(action)};`];
    }
  }

  private buildLocator(target: Target): string {
    return buildTargetLocator(target, this.page, this.script);
  }

  private buildStateAssertion({ target, blockedState }: ActionOf<'click'>): string[] {
    if (!blockedState) return [];
    const call = buildCall(
      this.script.useHelper('matchesSelector'),
      this.buildLocator(target),
      toStringLiteral(blockedState),
    );
    return [
      `await expect.poll(async () => ${call}, 'The control is already in the state that the click produced').toBe(false);`,
    ];
  }

  private buildClick(action: ActionOf<'click'>): string {
    const { button, count = 1, modifiers = [], point } = action;
    const options = buildObjectLiteral({
      button: button && button !== 'left' && toStringLiteral(button),
      clickCount: count > 2 && count,
      modifiers:
        modifiers.length > 0 &&
        `[${toPortableModifiers(modifiers, this.script.capability).map(toStringLiteral).join(', ')}]`,
      position: buildPointLiteral(point),
    });
    return `await ${locateClickTarget(action, this.page, this.script)}.${count === 2 ? 'dblclick' : 'click'}(${options});`;
  }

  private buildSelect(action: ActionOf<'fill' | 'select'>): string {
    const { script } = this;
    const helper = script.useHelper(action.target.fingerprint?.role === 'listbox' ? 'selectOptions' : 'selectOption');
    const by = getOptionMatch(action, script.capability);
    return `await ${helper}(${this.buildLocator(action.target)}, ${script.buildTextExpression(action.value)}, ${toStringLiteral(by)});`;
  }

  private buildFill(action: ActionOf<'fill'>): string[] {
    const { target, value, keys } = action;
    if (target.fingerprint?.tag === 'select') return [this.buildSelect(action)];
    const { script, page } = this;
    const [field, text] = [this.buildLocator(target), script.buildTextExpression(value)];
    const { fingerprint } = target;
    if (!fingerprint && !/\/(input|textarea)\[\d+\]$/.test(target.xpath)) {
      return [
        `await ${script.useHelper('setValue')}(${field}, ${text}, ${toStringLiteral(getOptionMatch(action, script.capability))});`,
      ];
    }
    // A code editor renders its own text, and receives key events through a hidden field.
    if (fingerprint && /^(CodeMirror|cm-editor|monaco-editor|ace_editor)$/.test(getEditorClass(fingerprint) ?? '')) {
      const keyboard = `await ${page}.keyboard`;
      return [`await ${field}.click();`, `${keyboard}.press('ControlOrMeta+a');`, `${keyboard}.insertText(${text});`];
    }
    if (value === '') return [`await ${field}.clear();`];
    // An editor may copy its text into the form only on `keyup`, which `fill` does not dispatch.
    if (fingerprint && !/^(input|textarea)$/.test(fingerprint.tag) && !keys)
      return [`await ${field}.fill(${text});`, `await ${page}.keyboard.press('Shift');`];
    if (!keys && !this.isAutocomplete(target)) return [`await ${field}.fill(${text});`];
    const name = script.allocateVariable('field');
    return [`const ${name} = ${field};`, `await ${name}.selectText();`, `await ${name}.pressSequentially(${text});`];
  }

  /** An autocomplete field often listens for key events, which `fill` does not dispatch. */
  private isAutocomplete({ fingerprint }: Target): boolean {
    const { role, name, text, row } = this.nextTarget?.fingerprint ?? {};
    if (fingerprint?.tag !== 'input' || !/^(text|search)$/.test(fingerprint.type ?? '')) return false;
    return fingerprint.role === 'combobox' || role === 'option' || [name, text, row].some(hasReferences);
  }

  private buildType({ target, value, append }: ActionOf<'type'>): string[] {
    const keyboard = `await ${this.page}.keyboard`;
    return [
      ...(target ? [`await ${this.buildLocator(target)}.focus();`] : []),
      ...(append ? [`${keyboard}.press(process.platform === 'darwin' ? 'Meta+ArrowDown' : 'Control+End');`] : []),
      `${keyboard}.type(${this.script.buildTextExpression(value)});`,
    ];
  }

  private buildPress({ target, key, modifiers = [] }: ActionOf<'press'>): string {
    const isEditor = target?.fingerprint && getEditorClass(target.fingerprint);
    const receiver = target && !isEditor ? this.buildLocator(target) : `${this.page}.keyboard`;
    if (NAMED_KEY.test(key))
      return `await ${receiver}.press(${toStringLiteral([...toPortableModifiers(modifiers, this.script.capability), key === ' ' ? 'Space' : key].join('+'))});`;
    throw new UnsupportedExportError(`Playwright's keyboard has no key "${key}"`);
  }

  private buildToggle({ target, checked, indicator }: ActionOf<'toggle'>): string {
    const { fingerprint } = target;
    const state = buildCheckedExpression(checked, this.script);
    if (indicator)
      return `await ${buildCall(this.script.useHelper('setStyledSwitch'), this.buildLocator(target), state, toStringLiteral(indicator.on), toStringLiteral(indicator.off))};`;
    if (isHiddenInput(target))
      return `await ${buildCall(this.script.useHelper('setByLabel'), locateToggle(target, this.page, this.script), state)};`;
    if (fingerprint?.tag === 'summary' || /^(button|link)$/.test(fingerprint?.role ?? ''))
      return `await ${buildCall(this.script.useHelper('setSwitch'), this.buildLocator(target), state)};`;
    const method = typeof checked === 'boolean' ? `${checked ? 'check' : 'uncheck'}()` : `setChecked(${state})`;
    return `await ${this.buildLocator(target)}.${method};`;
  }

  private buildScroll({ target, x, y, unit = 'pixels' }: ActionOf<'scroll'>): string[] {
    const container = target ? this.buildLocator(target) : `${this.page}.locator('html')`;
    const scrollCall = {
      pixels: `scrollTo(${buildObjectLiteral({ left: x, top: y })})`,
      percent: `scrollTo({ top: (box.scrollHeight - box.clientHeight) * ${y / 100} })`,
      screens: `scrollBy({ top: box.clientHeight * ${y} })`,
    }[unit];
    const scroll = `await ${container}.evaluate((box) => box.${scrollCall});`;
    if (unit !== 'pixels' || x || !this.nextTarget?.fingerprint) return [scroll];
    return [
      scroll,
      `await ${this.script.useHelper('scrollToItem')}(${container}, ${this.buildLocator(this.nextTarget)});`,
    ];
  }

  private buildRead({ target, output }: ActionOf<'read'>): string {
    const { script } = this;
    const { type } = script.outputs.get(output) ?? {};
    if (type === 'table') return `await ${script.useHelper('readTable')}(${this.buildLocator(target)})`;
    const text = `await ${script.useHelper('readText')}(${this.buildLocator(target)})`;
    return type === 'text' ? text : `${script.useHelper('toNumber')}(${text}${type === 'money' ? ', true' : ''})`;
  }
}

export function generateActionCode(action: Action, next: Action | undefined, script: ScriptContext): string[] {
  const [nextTarget] = next && next.tab === action.tab && !('check' in next) ? getActionTargets(next) : [];
  return new ActionWriter(script, script.getPageVariable(action.tab), nextTarget).buildLines(action);
}
