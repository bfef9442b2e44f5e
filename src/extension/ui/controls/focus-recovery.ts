/** An element and its ancestors, each with its index among its siblings. */
type FocusPath = { element: HTMLElement; index: number }[];

const CONTROL_SELECTOR = 'button, input, select, textarea, summary';
/** Elements that take focus temporarily and then return it. */
const TRANSIENT_SELECTOR = '.toast, .menu';

/** The last focus path in each layer: the body and the open dialog. */
const focusPaths = new WeakMap<Element, FocusPath>();
let lastFocused: HTMLElement | undefined;

const canReceiveFocus = (element: Element): boolean => element.checkVisibility() && !element.matches(':disabled');

function recordFocusPath({ target }: FocusEvent): void {
  if (!(target instanceof HTMLElement)) return;
  lastFocused = target;
  if (target.closest(TRANSIENT_SELECTOR)) return;
  const layer = target.closest('dialog') ?? document.body;
  const path: FocusPath = [];
  for (let element = target; element !== layer && element.parentElement; element = element.parentElement)
    path.push({ element, index: [...element.parentElement.children].indexOf(element) });
  focusPaths.set(layer, path);
}

/** Finds the element now at the focused position. Never a different control, which a second Enter would activate. */
function findFocusFallback(path: FocusPath): HTMLElement | undefined {
  const depth = path.findIndex(({ element }) => canReceiveFocus(element));
  const [ancestor, removed] = [path[depth]?.element, path[depth - 1]];
  if (!ancestor || !removed) return ancestor;
  const children = [...ancestor.children] as HTMLElement[];
  const nearest = [...children.slice(removed.index), ...children.slice(0, removed.index).reverse()];
  const next = nearest.find((child) => child.offsetHeight > 0);
  return next && !next.matches(CONTROL_SELECTOR) ? next : ancestor;
}

function restoreFocus(): void {
  // The panel must not take the focus from the page.
  if (!document.hasFocus()) return;
  const isFocusLost = document.activeElement === document.body || document.activeElement?.matches(':disabled');
  if (!isFocusLost || (lastFocused && canReceiveFocus(lastFocused))) return;
  const layer = document.querySelector('dialog[open]') ?? document.body;
  const next = findFocusFallback(focusPaths.get(layer) ?? []) ?? layer.querySelector<HTMLElement>('h1, h2');
  if (!next) return;
  if (next.tabIndex < 0 && !next.hasAttribute('tabindex')) {
    next.tabIndex = -1;
    next.addEventListener('blur', () => document.activeElement === next || next.removeAttribute('tabindex'));
  }
  next.focus({ preventScroll: true });
}

/** When the focused element is removed or disabled, focuses its replacement or the new screen's heading. */
export function installFocusRecovery(): void {
  addEventListener('focusin', recordFocusPath);
  addEventListener('focus', restoreFocus);
  new MutationObserver(restoreFocus).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled'],
  });
}
