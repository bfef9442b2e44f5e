import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { moveFocus } from './move-focus.ts';

interface Props<Name extends string> {
  names: readonly Name[];
  selected: Name;
  onSelect: (name: Name) => void;
  children: ComponentChildren;
}

export function Tabs<Name extends string>({ names, selected, onSelect, children }: Props<Name>): JSX.Element {
  const id = useId();
  return (
    <>
      <div class="tabs" role="tablist" onKeyDown={(event) => moveFocus(event, 'ArrowLeft', 'ArrowRight')?.click()}>
        {names.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={id + name}
            aria-selected={name === selected}
            tabIndex={name === selected ? 0 : -1}
            onClick={() => onSelect(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div key={selected} class="content stack" role="tabpanel" aria-labelledby={id + selected}>
        {children}
      </div>
    </>
  );
}
