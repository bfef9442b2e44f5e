import type { Usage } from '../../../capability/schema.ts';

const durationFormat = new Intl.DurationFormat('en', { style: 'short' });

export const formatCount = (count: number, noun: string, plural: string = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)} s`;
  const minutes = Math.round(ms / 60_000);
  return durationFormat.format({ hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

export function formatTimeAgo(timestamp: number): string {
  const minutes = Math.floor((Date.now() - timestamp) / 60_000);
  if (minutes < 1) return 'just now';
  const hours = Math.floor(minutes / 60);
  const days = Math.floor(hours / 24);
  return `${durationFormat.format(days ? { days } : hours ? { hours } : { minutes })} ago`;
}

export const formatDateTime = (timestamp: number): string =>
  new Date(timestamp).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const formatHost = (url: string): string => url.replace(/^https?:\/\/(www\.)?|[/?#].*/g, '');

export const capitalizeFirst = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function describeUsage(usages: Usage[]): string {
  const calls = usages.reduce((sum, usage) => sum + usage.calls, 0);
  const tokens = usages.reduce((sum, usage) => sum + usage.inputTokens + usage.outputTokens, 0);
  return calls ? `${formatCount(calls, 'call')}, ${formatCount(tokens, 'token')}` : 'None';
}
