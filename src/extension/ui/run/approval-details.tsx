import type { JSX } from 'preact';
import type { Input } from '../../../capability/schema.ts';
import type { ApprovalRequest } from '../../../replay/run-types.ts';
import { DescriptionList } from '../controls/description-list.tsx';
import { Section } from '../controls/section.tsx';
import { getFieldLabel } from './input-fields.tsx';

interface Props {
  approval: ApprovalRequest;
  /** The capability's inputs, which provide the labels. */
  inputs?: Input[];
}

/** Shows the record that the step acts on, in the page's own words, and the run's input values. */
export function ApprovalDetails({ approval, inputs = [] }: Props): JSX.Element {
  const items = Object.entries(approval.inputs).flatMap(([name, value]) => {
    const input = inputs.find((candidate) => candidate.name === name);
    return value ? [[input ? getFieldLabel(input) : name, value] as const] : [];
  });
  return (
    <>
      {approval.record.length > 0 && (
        <Section title="The page shows">
          {approval.record.map((line) => (
            <strong key={line}>{line}</strong>
          ))}
        </Section>
      )}
      {items.length > 0 && (
        <Section title="Values">
          <DescriptionList items={items} />
        </Section>
      )}
    </>
  );
}
