import { Eye, Trash2 } from 'lucide';
import type { JSX } from 'preact';
import type { Capability, Check } from '../../../capability/schema.ts';
import { describeCheck } from '../../../capability/titles.ts';
import { Button } from '../controls/button.tsx';
import { TemplateText } from '../controls/template-text.tsx';
import { highlightTarget } from '../editing/element-picker.tsx';
import { capitalizeFirst } from '../state/format.ts';

interface Props {
  capability: Capability;
  /** `heading` is shown above the check, e.g. an outcome's code. */
  items: { check: Check; heading?: string; onRemove: () => unknown }[];
}

export function CheckList({ capability, items }: Props): JSX.Element | null {
  if (!items.length) return null;
  return (
    <ul class="card">
      {items.map(({ check, heading, onRemove }) => {
        const target = 'target' in check && check.target;
        return (
          <li class="row">
            <div class="grow">
              {heading && <h3>{heading}</h3>}
              <TemplateText text={capitalizeFirst(describeCheck(check))} />
            </div>
            {target && (
              <Button icon={Eye} label="Show in the page" onPress={() => highlightTarget(capability, target, 'read')} />
            )}
            <Button icon={Trash2} label="Remove" onPress={onRemove} />
          </li>
        );
      })}
    </ul>
  );
}
