import { Home } from './home/home.tsx';
import { mountPage } from './mount.tsx';
import { RecordingGuard } from './recording/recording-screen.tsx';

mountPage(
  <RecordingGuard>
    <Home />
  </RecordingGuard>,
);
