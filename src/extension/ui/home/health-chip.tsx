import type { JSX } from 'preact';
import { getStaleness } from '../../store/capabilities.ts';
import type { CapabilityEntry } from '../../store/records.ts';
import { Chip } from '../controls/notice.tsx';
import { formatTimeAgo } from '../state/format.ts';

/** Shows when a capability last passed, and whether it is stale or failing. */
export function HealthChip({ entry, staleAfterDays }: { entry: CapabilityEntry; staleAfterDays: number }): JSX.Element {
  const { lastPassedAt, failures } = entry;
  const passedLabel = lastPassedAt ? `passed ${formatTimeAgo(lastPassedAt)}` : 'never passed';
  const stale = getStaleness(entry, staleAfterDays);
  if (stale) return <Chip tone="warn">Stale · {passedLabel}</Chip>;
  if (failures) return <Chip tone="bad">Failed · {passedLabel}</Chip>;
  return lastPassedAt ? <Chip tone="good">Passed {formatTimeAgo(lastPassedAt)}</Chip> : <Chip>Not run yet</Chip>;
}
