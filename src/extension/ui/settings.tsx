import '../messages/jitless.ts';
import { mountPage } from './mount.tsx';
import { SettingsScreen } from './settings/settings-screen.tsx';

mountPage(<SettingsScreen />);
