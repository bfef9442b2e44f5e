import type { IconNode } from 'lucide';
import { h, type JSX } from 'preact';

interface Props {
  icon: IconNode;
  size?: number;
  class?: string;
  /** The accessible name. Set it only if no adjacent text conveys the icon's meaning. */
  label?: string;
}

export function Icon({ icon, size = 16, class: className, label }: Props): JSX.Element {
  return (
    <svg
      class={className}
      width={size}
      height={size}
      viewBox="0 0 24 24"
      fill="none"
      stroke="currentColor"
      stroke-width="2"
      stroke-linecap="round"
      stroke-linejoin="round"
      role="img"
      aria-label={label}
      aria-hidden={!label}
    >
      {icon.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}
