import type { ComponentChildren, JSX } from 'preact';

interface Props {
  open: boolean;
  onToggle: () => void;
  summary: ComponentChildren;
  /** Rendered beside the summary. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

/** A row of a list that opens to show more. */
export function Expander({ open, onToggle, summary, aside, children }: Props): JSX.Element {
  return (
    <>
      <div class="row top">
        <button type="button" class="link expander row top grow" aria-expanded={open} onClick={onToggle}>
          {summary}
        </button>
        {aside}
      </div>
      {open && <div class="expanded stack">{children}</div>}
    </>
  );
}
