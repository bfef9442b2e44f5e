import type { Reference, StoredFingerprint, Text } from '../../capability/schema.ts';
import { formatText, getReferences } from '../../capability/text.ts';
import { hasMask } from '../../match/redacted-text.ts';
import { normalizeForMatching } from '../../util/text-matching.ts';
import { toStringLiteral } from './code.ts';
import type { ScriptContext } from './script.ts';
import { buildAttributeLocator, PLAYWRIGHT_ROLES } from './selectors.ts';

export type StoredElementTraits = Omit<StoredFingerprint, 'lookAlikes'>;

/** One Playwright locator for an element. `otherMatches` lists the recorded look-alikes that it also matches. */
export interface LocatorCandidate {
  buildCode(): string;
  otherMatches: StoredElementTraits[];
  /** The locator depends on an input or output. */
  hasReference?: boolean;
}

const TEST_ID_ATTRIBUTES = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
/** A fingerprint truncates long text to about this length. */
const TRUNCATED_TEXT_LENGTH = 140;
/** A fingerprint lists this many look-alikes with a similar name at most. */
const MAX_SIMILAR_LOOK_ALIKES = 3;
const EDITOR_CLASS = /(?:^| )(CodeMirror|cm-editor|cm-content|monaco-editor|ace_editor|ql-editor|ProseMirror)(?: |$)/;

export const hasReferences = (text: Text | undefined): boolean => getReferences(text).length > 0;
const toPlainText = (text: Text | undefined): string => (text === undefined ? '' : formatText(text));
const getDisplayText = ({ name, text }: StoredElementTraits): string => toPlainText(text ?? name);
export const getEditorClass = ({ attributes }: StoredElementTraits): string | undefined =>
  EDITOR_CLASS.exec(toPlainText(attributes?.class))?.[1];

/** The role that Playwright gives the element, where that is certain. */
function getPlaywrightRole({ tag, role = '', type, attributes }: StoredElementTraits): string | undefined {
  if (!PLAYWRIGHT_ROLES.has(role) || tag === 'summary' || (role === 'link' && tag === 'a' && !attributes?.href))
    return undefined;
  if (role === 'textbox' && tag !== 'textarea' && (tag !== 'input' || !/^(text|email|tel|url|)$/.test(type ?? ''))) {
    return undefined;
  }
  return role;
}

/** Builds a pattern for `text`, which has references. Drops the literal parts specific to the recorded entity. */
function buildReferencePattern(text: Text, lookAlikes: StoredElementTraits[], script: ScriptContext): string {
  const literals = [text].flat().filter((part) => typeof part === 'string');
  const isInLookAlike = (part: string): boolean =>
    lookAlikes.some((other) => getDisplayText(other).includes(part) || toPlainText(other.name).includes(part));
  const isFormatted = getReferences(text).some((reference) => reference.notation);
  if (
    !isFormatted &&
    literals.every((part) => isInLookAlike(part) || (part === text[0] && !/\d/.test(part) && !hasMask(part)))
  ) {
    return `${script.useHelper('matchExactText')}(${script.buildTextExpression(text)})`;
  }
  const firstReferenceIndex = [text].flat().findIndex((part) => typeof part !== 'string');
  const leadingParts = [text].flat().slice(0, firstReferenceIndex + 1);
  const isKept = (part: string | Reference): boolean =>
    typeof part !== 'string' || isInLookAlike(part) || (isFormatted && !/\d/.test(part));
  return script.buildWordsPattern(
    (isFormatted && literals.every(isKept) ? [text].flat() : leadingParts).filter(isKept),
  );
}

function getTextCandidates(
  traits: StoredElementTraits,
  lookAlikes: StoredElementTraits[],
  script: ScriptContext,
): LocatorCandidate[] {
  const { tag, name, attributes } = traits;
  const role = name ? getPlaywrightRole(traits) : undefined;
  const caption = name ?? traits.text;
  if (!caption) return [];
  const hasReference = hasReferences(caption);
  const literal = toPlainText(caption);
  const isTruncated = literal.length >= TRUNCATED_TEXT_LENGTH;
  const isSameText = (text: Text | undefined): boolean => !hasReference && toPlainText(text) === literal;
  const buildExactMatch = (): string =>
    hasReference
      ? buildReferencePattern(caption, lookAlikes, script)
      : `${toStringLiteral(literal)}${isTruncated ? '' : ', { exact: true }'}`;
  const sameNameElements = lookAlikes.filter((other) => isSameText(other.name));
  const isField = /^(input|select|textarea)$/.test(tag) || /^(textbox|combobox)$/.test(traits.role ?? '');

  if (isField && isSameText(attributes?.placeholder))
    return [{ buildCode: () => `.getByPlaceholder(${buildExactMatch()})`, otherMatches: sameNameElements }];
  // A label's text leaves out the asterisks and colons that style sheets add to an accessible name.
  const prefersLabel = tag === 'input' && /^(textbox|spinbutton)$/.test(traits.role ?? '') && !/search/i.test(literal);
  if (role && !(prefersLabel && !isSameText(attributes?.title))) {
    // An icon font's glyph or a counter is part of a button's name for Playwright, so match a part where that is safe.
    const containingElements = lookAlikes.filter(
      (other) =>
        !isSameText(other.name) &&
        normalizeForMatching(toPlainText(other.name)).includes(normalizeForMatching(literal)),
    );
    const similarElements = lookAlikes.filter(
      (other) =>
        !isSameText(other.name) &&
        normalizeForMatching(literal)
          .split(' ')
          .some((word) => normalizeForMatching(toPlainText(other.name)).includes(word)),
    );
    const allowsSubstring =
      isTruncated ||
      (/^(button|link)$/.test(role) &&
        literal.length > 3 &&
        !containingElements.length &&
        similarElements.length < MAX_SIMILAR_LOOK_ALIKES);
    const buildNameOption = (): string =>
      hasReference ? buildExactMatch() : `${toStringLiteral(literal)}${allowsSubstring ? '' : ', exact: true'}`;
    const otherMatches = sameNameElements.filter((other) => other.role === role && other.box);
    // A custom select widget keeps the options of the native `<select>` that it replaces.
    const optionFilter = role === 'option' && tag !== 'option' ? `.locator(':scope:not(option)')` : '';
    return [
      {
        buildCode: () => `.getByRole('${role}', { name: ${buildNameOption()} })${optionFilter}`,
        otherMatches,
        hasReference,
      },
    ];
  }
  if (name && isSameText(attributes?.title))
    return [{ buildCode: () => `.getByTitle(${buildExactMatch()})`, otherMatches: sameNameElements }];
  if (name && isSameText(attributes?.alt))
    return [{ buildCode: () => `.getByAltText(${buildExactMatch()})`, otherMatches: sameNameElements }];
  if (name && (isField || traits.text || !(traits.role || tag === 'label'))) {
    const hasHiddenMatch = sameNameElements.some((other) => !other.box) && traits.box;
    const otherMatches = hasHiddenMatch ? sameNameElements.filter((other) => other.box) : sameNameElements;
    return [
      {
        buildCode: () => `.getByLabel(${buildExactMatch()})${hasHiddenMatch ? '.filter({ visible: true })' : ''}`,
        otherMatches,
        hasReference,
      },
    ];
  }
  // The text of several blocks has spaces in a fingerprint and none in the document.
  const maySpanBlocks =
    !hasReference && !isTruncated && literal.includes(' ') && /^(div|li|tr|a|section|article)$/.test(tag);
  const buildPattern = (): string =>
    maySpanBlocks ? `${script.useHelper('matchExactText')}(${toStringLiteral(literal)})` : buildExactMatch();
  const otherMatches = lookAlikes.filter((other) => other.box && !hasReference && getDisplayText(other) === literal);
  return [{ buildCode: () => `.getByText(${buildPattern()}).filter({ visible: true })`, otherMatches, hasReference }];
}

function getAttributeCandidates(
  traits: StoredElementTraits,
  lookAlikes: StoredElementTraits[],
  names: string[],
  script: ScriptContext,
): LocatorCandidate[] {
  const tag = /^[a-z][\w-]*$/.test(traits.tag) ? traits.tag : '';
  return names.flatMap((name): LocatorCandidate[] => {
    const value = traits.attributes?.[name];
    if (!value) return [];
    const hasReference = hasReferences(value);
    const otherMatches = hasReference ? [] : lookAlikes.filter((other) => other.attributes?.[name] === value);
    if (name === 'data-testid')
      return [{ buildCode: () => `.getByTestId(${script.buildTextExpression(value)})`, otherMatches, hasReference }];
    return hasReference
      ? []
      : [
          {
            buildCode: () =>
              buildAttributeLocator(name === 'name' || name === 'title' ? tag : '', name, toPlainText(value)),
            otherMatches,
          },
        ];
  });
}

/** Returns the candidate locators for the element, best first. */
export function getLocatorCandidates(
  { lookAlikes = [], ...traits }: StoredFingerprint,
  script: ScriptContext,
): LocatorCandidate[] {
  const testIdCandidates = getAttributeCandidates(traits, lookAlikes, TEST_ID_ATTRIBUTES, script);
  const markupCandidates = getAttributeCandidates(traits, lookAlikes, ['id', 'name'], script);
  if (/^i?frame$/.test(traits.tag))
    return [...testIdCandidates, ...getAttributeCandidates(traits, lookAlikes, ['title'], script), ...markupCandidates];
  const textCandidates = getTextCandidates(traits, lookAlikes, script);
  if (textCandidates[0]?.hasReference) return textCandidates;
  const editorClass = getEditorClass(traits);
  const typeSelector = editorClass ? `.${editorClass}` : traits.tag === 'canvas' ? 'canvas' : undefined;
  const sameTypeElements = lookAlikes.filter((other) =>
    editorClass ? getEditorClass(other) === editorClass : other.tag === traits.tag,
  );
  const typeCandidates = typeSelector
    ? [{ buildCode: () => `.locator('${typeSelector}')`, otherMatches: sameTypeElements }]
    : [];
  const hasRole = (traits.name && getPlaywrightRole(traits)) || /^(input|select|textarea)$/.test(traits.tag);
  return hasRole
    ? [...textCandidates, ...testIdCandidates, ...markupCandidates, ...typeCandidates]
    : [...testIdCandidates, ...markupCandidates, ...textCandidates, ...typeCandidates];
}
