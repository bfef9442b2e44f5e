import './styles/base.css';
import './styles/controls.css';
import './styles/surfaces.css';
import './styles/screens.css';
import { type JSX, render } from 'preact';
import { watchWorker } from '../messages/send.ts';
import { Overlays } from './controls/dialog.tsx';
import { installFocusRecovery } from './controls/focus-recovery.ts';

export function mountPage(page: JSX.Element): void {
  installFocusRecovery();
  render(
    <>
      {page}
      <Overlays />
    </>,
    document.body,
  );
  watchWorker();
  // A file dropped beside a drop zone would otherwise replace the page.
  for (const type of ['dragover', 'drop'] as const)
    addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}
