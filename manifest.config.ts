import { defineManifest } from '@crxjs/vite-plugin';
import pkg from './package.json' with { type: 'json' };
import { MIN_CHROME_VERSION } from './src/cdp/chrome-version.ts';

const icons = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/icon-${size}.png`]));

export default defineManifest({
  manifest_version: 3,
  name: 'Rote',
  version: pkg.version,
  description: pkg.description,
  minimum_chrome_version: String(MIN_CHROME_VERSION),
  icons,
  action: { default_title: 'Rote', default_icon: icons, default_popup: 'src/extension/ui/popup.html' },
  side_panel: { default_path: 'src/extension/ui/panel.html' },
  options_ui: { page: 'src/extension/ui/settings.html', open_in_tab: true },
  background: { service_worker: 'src/extension/worker/main.ts', type: 'module' },
  // Each of these is explained to users in docs/privacy.md.
  permissions: [
    'alarms', // Releases the tab if the browser stops the worker during a run.
    'debugger', // Replays with trusted input, and observes dialogs and requests while recording.
    'scripting', // Injects the recorder, the picker and notices into a tab, only while they are in use.
    'sidePanel',
    'storage', // Keeps a run's secrets in memory, and the observations that a recorded page sends on unload.
    'unlimitedStorage', // Keeps the browser from evicting capabilities when the disk runs low.
    'webNavigation', // Detects the tabs that a recorded or replayed tab opens.
  ],
  // A task may span any sites and frames, and the user configures the model's URL.
  host_permissions: ['http://*/*', 'https://*/*'],
  // With no ids listed, no other extension and no site can message Rote.
  externally_connectable: { ids: [] },
});
