import type { JSX } from 'preact';

/** Renders a step title or check description, highlighting each `{name}` reference to an input or output. */
export function TemplateText({ text }: { text: string }): JSX.Element {
  const parts = text.split(/\{(\p{L}[\p{L}\p{M}\p{N}_]*)\}/u);
  return <>{parts.map((part, index) => (index % 2 ? <span class="reference">{part}</span> : part))}</>;
}
