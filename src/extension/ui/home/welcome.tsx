import { CircleDot, MousePointerClick, Play } from 'lucide';
import type { JSX } from 'preact';
import { Icon } from '../controls/icon.tsx';

const INTRO_STEPS = [
  [CircleDot, 'Press Record', 'Start on the page where your task begins.'],
  [
    MousePointerClick,
    'Do the task once, then press Stop',
    'What you type becomes an input. Passwords are never saved.',
  ],
  [Play, 'Run it with new values', 'One at a time, or a whole spreadsheet from the side panel.'],
] as const;

export function Welcome(): JSX.Element {
  return (
    <section class="welcome stack">
      <h2>Do it once. Rote does it again.</h2>
      <p class="muted">Everything stays in this browser, and no model is needed.</p>
      <div class="card padded stack">
        {INTRO_STEPS.map(([icon, title, text]) => (
          <div key={title} class="lesson row top">
            <Icon icon={icon} />
            <div>
              <h3>{title}</h3>
              <p class="muted">{text}</p>
            </div>
          </div>
        ))}
      </div>
      <p class="muted">Have a file from a colleague, Chrome's Recorder or Stagehand? Bring it in with Import, above.</p>
    </section>
  );
}
