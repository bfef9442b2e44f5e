const buildRoleMap = (roles: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(roles).flatMap(([role, keys]) => keys.split(' ').map((key) => [key, role] as const)));

const ROLE_BY_TAG = buildRoleMap({
  button: 'button summary',
  textbox: 'textarea',
  option: 'option',
  img: 'img',
  heading: 'h1 h2 h3 h4 h5 h6',
  listitem: 'li',
  row: 'tr',
  cell: 'td',
  columnheader: 'th',
  table: 'table',
  dialog: 'dialog',
});

const ROLE_BY_INPUT_TYPE = buildRoleMap({
  button: 'button submit reset image',
  checkbox: 'checkbox',
  radio: 'radio',
  slider: 'range',
  spinbutton: 'number',
  searchbox: 'search',
});

/** Code editors render their text in ordinary elements, next to a hidden field that receives the keys. */
const CODE_EDITOR_CLASS_PATTERN = /(?:^|\s)(?:CodeMirror|cm-editor|monaco-editor|ace_editor)(?:\s|$)/;
const VALUE_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider']);
const TOGGLE_ROLES = new Set(['checkbox', 'radio', 'switch']);

export function isEditingHost(element: Element): boolean {
  const editable = element.getAttribute('contenteditable');
  if (editable !== null) return editable !== 'false';
  return element.localName === 'body' && element.ownerDocument.designMode === 'on';
}

export const isCodeEditor = (element: Element): boolean =>
  CODE_EDITOR_CLASS_PATTERN.test(element.getAttribute('class') ?? '');

export function getElementRole(element: Element): string | undefined {
  const explicitRole = element.getAttribute('role')?.trim().split(' ')[0];
  if (explicitRole && explicitRole !== 'presentation' && explicitRole !== 'none') return explicitRole.slice(0, 40);
  const tag = element.localName;
  if (tag === 'a' || tag === 'area') return 'link';
  if (element instanceof HTMLInputElement) {
    const role = ROLE_BY_INPUT_TYPE.get(element.type) ?? 'textbox';
    return element.hasAttribute('list') && (role === 'textbox' || role === 'searchbox') ? 'combobox' : role;
  }
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  return isEditingHost(element) ? 'textbox' : ROLE_BY_TAG.get(tag);
}

/** True if the text inside `element` is a value that a user typed or selected. */
export function containsUserValue(element: Element): boolean {
  const tag = element.localName;
  if (tag === 'textarea' || tag === 'select') return true;
  if (!element.hasAttributes()) return tag === 'body' && isEditingHost(element);
  return isEditingHost(element) || VALUE_ROLES.has(element.getAttribute('role') ?? '') || isCodeEditor(element);
}

/** True if `element` accepts a value, and so is identified by its label rather than its content. */
export function isField(element: Element): boolean {
  if (element instanceof HTMLInputElement) return getElementRole(element) !== 'button';
  return containsUserValue(element) || TOGGLE_ROLES.has(element.getAttribute('role') ?? '');
}
