import { Plus } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { Button } from './button.tsx';

interface Props {
  title: string;
  description?: string | false;
  add?: { label: string; onPress: () => unknown };
  children?: ComponentChildren;
}

export function Section({ title, description, add, children }: Props): JSX.Element {
  return (
    <section class="part stack tight" aria-label={title}>
      <div class="row">
        <h2 class="caption grow">{title}</h2>
        {add && (
          <Button icon={Plus} label={add.label} onPress={add.onPress}>
            Add
          </Button>
        )}
      </div>
      {description && <p class="muted">{description}</p>}
      {children}
    </section>
  );
}
