// `npm start [-- --headless | --serve]`
import './check-node-version.js';
import { DEMO_PORT, startDemo } from '../demo/server.js';
import { exitWithError, setUp } from './setup.js';

const { DISPLAY, WAYLAND_DISPLAY } = process.env;
const hasDisplay = process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY);

const serveDemo = () =>
  startDemo({ port: DEMO_PORT }).catch((error) => {
    if (error.code !== 'EADDRINUSE') throw error;
    console.log(`Port ${DEMO_PORT} is in use, so the demo takes another.`);
    return startDemo();
  });

if (process.argv.includes('--serve')) {
  console.log(`The demo is at ${(await serveDemo()).url}. Press Ctrl-C to stop it.`);
} else {
  const browser = await setUp();
  const demo = await serveDemo();
  const { runDemo } = await import(
    hasDisplay && !process.argv.includes('--headless') ? './show-window.js' : './show-headless.js'
  );
  // Imported after the version check, because an older Node.js cannot load TypeScript.
  const { explainSandboxError } = await import('../src/node/sandbox.ts');
  await runDemo(browser, demo).catch((error) => exitWithError(explainSandboxError(error.message) ?? error.message));
  await demo.close();
}
