import '../messages/jitless.ts';
import type { JSX } from 'preact';
import { BatchScreen } from './batch/batch-screen.tsx';
import { Editor } from './editor/editor.tsx';
import { RunScreen } from './history/run-screen.tsx';
import { Home } from './home/home.tsx';
import { mountPage } from './mount.tsx';
import { RecordingGuard } from './recording/recording-screen.tsx';
import { currentRoute, listenForPopupRoutes } from './state/route.ts';

function CurrentScreen(): JSX.Element {
  const current = currentRoute.value;
  switch (current.screen) {
    case 'home':
      return <Home />;
    case 'capability':
      return <Editor key={current.id} id={current.id} tab={current.tab ?? 'Steps'} />;
    case 'run':
      return <RunScreen key={current.id} id={current.id} />;
    case 'batch':
      return <BatchScreen key={current.id} id={current.id} />;
  }
}

listenForPopupRoutes();
mountPage(
  <RecordingGuard>
    <CurrentScreen />
  </RecordingGuard>,
);
