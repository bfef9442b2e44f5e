import type { Check, Text } from '../../capability/schema.ts';
import { getReferences } from '../../capability/text.ts';
import { buildMemberAccess, toStringLiteral } from './code.ts';
import { buildTargetLocator, buildVisibleTextLocator } from './locators.ts';
import type { ScriptContext } from './script.ts';

type CheckOf<Kind extends Check['kind']> = Extract<Check, { kind: Kind }>;

/** Builds an expression of type boolean for `checked`. */
export function buildCheckedExpression(checked: boolean | Text, script: ScriptContext): string {
  if (typeof checked === 'boolean') return String(checked);
  const [first, second] = [checked].flat();
  if (typeof first === 'object' && !second && 'input' in first && script.inputs.get(first.input)?.type === 'boolean') {
    return buildMemberAccess('inputs', first.input);
  }
  return `${script.useHelper('parseBoolean')}(${script.buildTextExpression(checked)})`;
}

function buildValueAssertion({ target, value, by }: CheckOf<'value'>, page: string, script: ScriptContext): string {
  const field = buildTargetLocator(target, page, script);
  const { tag = 'input', role = '' } = target.fingerprint ?? {};
  if (/^(checkbox|radio|switch)$/.test(role)) {
    return `await expect(${field}).toBeChecked({ checked: ${buildCheckedExpression(value, script)} });`;
  }
  const expected = script.buildTextExpression(value);
  if (by && (tag === 'select' || !target.fingerprint)) {
    return `await ${script.useHelper('expectValue')}(${field}, ${expected}, ${toStringLiteral(by)});`;
  }
  if (tag === 'select') {
    const labels =
      role === 'listbox' ? `await ${script.useHelper('splitOptionLabels')}(${field}, ${expected})` : expected;
    return `await expect(${field}.locator('option:checked')).toHaveText(${labels});`;
  }
  return `await expect(${field}).${tag === 'input' || tag === 'textarea' ? 'toHaveValue' : 'toHaveText'}(${expected});`;
}

function buildUrlMatcher({ url }: CheckOf<'url'>, script: ScriptContext): string {
  const pattern = `${script.useHelper('matchWholeWords')}(${script.buildTextExpression(url)})`;
  const isEncoded = getReferences(url).every((reference) => reference.as === 'url' || reference.as === 'query');
  return isEncoded ? pattern : `(url) => ${pattern}.test(decodeURIComponent(url.href.replace(/\\+/g, ' ')))`;
}

/** Builds a web-first assertion for `check`. */
export function buildAssertion(check: Check, page: string, script: ScriptContext): string {
  switch (check.kind) {
    case 'visible':
      return `await expect(${buildTargetLocator(check.target, page, script)}).toBeVisible();`;
    case 'absent':
      return `await expect(${buildTargetLocator(check.target, page, script)}).toBeHidden();`;
    case 'value':
      return buildValueAssertion(check, page, script);
    case 'url':
      return `await expect(${page}).toHaveURL(${buildUrlMatcher(check, script)});`;
    case 'text': {
      const pattern = script.buildWordsPattern(check.text);
      if (!check.target && script.usesFrameOrShadowRoot) {
        return `await expect.poll(() => ${script.useHelper('isTextInAnyFrame')}(${page}, ${pattern})).toBe(${!check.not});`;
      }
      const subject = check.target ? buildTargetLocator(check.target, page, script) : `${page}.locator('body')`;
      return `await expect(${subject})${check.not ? '.not' : ''}.toContainText(${pattern}, { useInnerText: true });`;
    }
  }
}

/** Builds a non-waiting predicate for `check`. A negative check passes only after a step has failed (`hasStepFailed`). */
export function buildCondition(check: Check, script: ScriptContext): string {
  const target = 'target' in check && check.target ? buildTargetLocator(check.target, 'page', script) : undefined;
  switch (check.kind) {
    case 'visible':
      return `async () => ${target}.isVisible()`;
    case 'absent':
      return `async (hasStepFailed) => hasStepFailed && ${target}.isHidden()`;
    case 'value':
      return `async () => (await ${target}.isVisible()) && (await ${target}.inputValue()) === ${script.buildTextExpression(check.value)}`;
    case 'url':
      return `async () => ${script.useHelper('matchWholeWords')}(${script.buildTextExpression(check.url)}).test(page.url())`;
    case 'text': {
      const pattern = script.buildWordsPattern(check.text);
      const textLocator = `${target ? `${target}.filter({ hasText: ${pattern} })` : buildVisibleTextLocator('page', pattern)}.first()`;
      return check.not
        ? `async (hasStepFailed) => hasStepFailed && ${textLocator}.isHidden()`
        : `async () => ${textLocator}.isVisible()`;
    }
  }
}
