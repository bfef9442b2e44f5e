import { CircleAlert, CircleCheck, type IconNode, Info, TriangleAlert } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { Icon } from './icon.tsx';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

const TONE_ICONS: Record<Tone, IconNode> = {
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
  info: Info,
  plain: Info,
};

interface Props {
  tone: Tone;
  title?: string;
  icon?: IconNode;
  /** Sets `role="alert"`, so that screen readers announce it immediately. */
  alert?: boolean;
  children?: ComponentChildren;
}

export function Notice({ tone, title, icon, alert, children }: Props): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={alert ? 'alert' : undefined}>
      <Icon icon={icon ?? TONE_ICONS[tone]} />
      <div class="stack tight grow">
        {title && <strong class="notice-title">{title}</strong>}
        {children}
      </div>
    </div>
  );
}

export function Chip({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`chip ${tone}`}>{children}</span>;
}
