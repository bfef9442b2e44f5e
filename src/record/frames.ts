import type { ElementDescription } from '../capability/fingerprint.ts';
import type { Observation } from './observation.ts';

/** A parent detects that its frame has the focus shortly after the frame receives the press. */
const REPORT_DELAY_MS = 100;

/** Returns a function that finds a document's ancestor frame elements, as last described at `timestamp`. */
export function createFrameFinder(
  observations: Observation[],
): (tab: string, path: number[], timestamp: number) => ElementDescription[] | undefined {
  const reportsByFrame = new Map<string, { timestamp: number; description: ElementDescription }[]>();
  for (const observation of observations) {
    if (observation.type !== 'frames') continue;
    for (const { index, description } of observation.frames) {
      const key = `${observation.tab} ${[...observation.frame, index]}`;
      const reports = reportsByFrame.get(key) ?? [];
      reportsByFrame.set(key, reports);
      reports.push({ timestamp: observation.at, description });
    }
  }
  return (tab, path, timestamp) => {
    const frames = path.map((_, depth) => {
      const reports = reportsByFrame.get(`${tab} ${path.slice(0, depth + 1)}`);
      return (reports?.findLast((report) => report.timestamp <= timestamp + REPORT_DELAY_MS) ?? reports?.[0])
        ?.description;
    });
    return frames.every((frame) => frame !== undefined) ? frames : undefined;
  };
}
