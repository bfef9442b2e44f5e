import { useSignal } from '@preact/signals';
import { Ellipsis, type IconNode } from 'lucide';
import type { JSX } from 'preact';
import { useId, useRef } from 'preact/hooks';
import { runWithErrorToast } from '../state/toast.ts';
import { Icon } from './icon.tsx';
import { moveFocus } from './move-focus.ts';

export interface MenuItem {
  label: string;
  icon: IconNode;
  destructive?: boolean;
  onPress: () => unknown;
}

interface Props {
  label: string;
  /** With an icon of its own, the button shows its label too. */
  icon?: IconNode;
  items: (MenuItem | false | undefined)[];
}

/** A button that opens a menu. The native popover provides Escape, light dismiss and positioning. */
export function Menu({ label, icon, items }: Props): JSX.Element {
  const id = useId();
  const open = useSignal(false);
  const popover = useRef<HTMLFieldSetElement>(null);
  const selectItem = (item: MenuItem): void => {
    popover.current?.hidePopover();
    void runWithErrorToast(item.onPress);
  };
  // The `toggle` event is asynchronous, so a fast Tab press may already have moved focus into the menu.
  const focusFirstItem = (): void => {
    if (open.value && !popover.current?.contains(document.activeElement))
      popover.current?.querySelector('button')?.focus();
  };
  // An open menu would cover the next focused element. The trigger button closes it natively.
  const closeOnFocusOut = ({ relatedTarget }: FocusEvent): void => {
    if (relatedTarget instanceof Element && !relatedTarget.closest(`[id="${id}"], [popovertarget="${id}"]`))
      popover.current?.hidePopover();
  };
  return (
    <>
      <button
        type="button"
        class={icon ? 'button' : 'button quiet square'}
        aria-label={label}
        title={label}
        popovertarget={id}
      >
        <Icon icon={icon ?? Ellipsis} size={icon ? 14 : 16} />
        {icon && label}
      </button>
      <fieldset
        id={id}
        ref={popover}
        class="menu"
        popover="auto"
        aria-label={label}
        onBeforeToggle={(event) => {
          open.value = event.newState === 'open';
        }}
        onToggle={focusFirstItem}
        onFocusOut={closeOnFocusOut}
        onKeyDown={(event) => moveFocus(event, 'ArrowUp', 'ArrowDown')}
      >
        {open.value &&
          items.map(
            (item) =>
              item && (
                <button
                  key={item.label}
                  type="button"
                  class={item.destructive ? 'button quiet bad' : 'button quiet'}
                  onClick={() => selectItem(item)}
                >
                  <Icon icon={item.icon} size={15} />
                  {item.label}
                </button>
              ),
          )}
      </fieldset>
    </>
  );
}
