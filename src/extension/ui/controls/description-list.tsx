import { type ComponentChildren, Fragment, type JSX } from 'preact';

/** A list of name-value pairs. Rows with an empty value are omitted. */
export function DescriptionList({
  items,
}: {
  items: (readonly [name: string, value: ComponentChildren])[];
}): JSX.Element | null {
  const nonEmptyItems = items.filter(([, value]) => value || value === 0);
  if (!nonEmptyItems.length) return null;
  return (
    <dl class="facts">
      {nonEmptyItems.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
