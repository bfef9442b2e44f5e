import { type Flow, LOG_ON_SUBMIT } from '../flow.ts';
import { clickElement, getButton, pause, typeInto } from '../user-actions.ts';

const renderLoggingButton = (name: string) => `<button onclick="log(textContent)">${name}</button>`;

export const browsingContextFlows: Flow[] = [
  {
    name: 'same-origin, cross-site and nested frames',
    pages: ({ crossSiteOrigin }) => ({
      '/': `<iframe title="Notes" src="/notes"></iframe><iframe title="Gateway" src="${crossSiteOrigin}/gateway" width="500" height="300"></iframe>`,
      '/notes': renderLoggingButton('Pin'),
      '/gateway': `<form ${LOG_ON_SUBMIT}><label>Holder <input name="holder"></label><button>Verify</button></form>
        <iframe title="Bank" src="${crossSiteOrigin.replace('localhost', '127.0.0.1')}/bank"></iframe>`,
      '/bank': renderLoggingButton('Allow'),
    }),
    async performActions(page) {
      const gateway = page.getByTitle('Gateway').contentFrame();
      await clickElement(getButton(page.getByTitle('Notes').contentFrame(), 'Pin'));
      await typeInto(gateway.getByLabel('Holder'), 'Imke');
      await clickElement(getButton(gateway, 'Verify'));
      await clickElement(getButton(gateway.getByTitle('Bank').contentFrame(), 'Allow'));
    },
    inputs: { Imke: 'Tomasz' },
    recordedLog: ['Pin', 'Imke', 'Allow'],
    log: ['Pin', 'Tomasz', 'Allow'],
    steps: 4,
  },
  {
    name: 'a scaled frame and a late cross-site frame below the fold',
    pages: ({ crossSiteOrigin }) => ({
      '/': `<iframe title="Preview" src="/preview" style="transform: scale(0.6); transform-origin: 0 0; margin: 40px"></iframe>
        <button onclick="setTimeout(() => (slot.innerHTML = '<iframe title=Survey src=${crossSiteOrigin}/survey></iframe>'), 200)">Load survey</button><div id="slot" style="margin-top: 1500px"></div>`,
      '/preview': `<p style="margin: 60px 0 0 120px">${renderLoggingButton('Reject')}${renderLoggingButton('Accept')}`,
      '/survey': renderLoggingButton('Five stars'),
    }),
    async performActions(page) {
      const frame = (await page.getByTitle('Preview').boundingBox())!;
      const inner = await getButton(page.getByTitle('Preview').contentFrame(), 'Accept').evaluate((element) =>
        element.getBoundingClientRect().toJSON(),
      );
      await page.mouse.click(frame.x + 0.6 * (inner.x + 20), frame.y + 0.6 * (inner.y + 12));
      await clickElement(getButton(page, 'Load survey'));
      await page.getByTitle('Survey').scrollIntoViewIfNeeded();
      await pause(500);
      await clickElement(getButton(page.getByTitle('Survey').contentFrame(), 'Five stars'));
    },
    log: ['Accept', 'Five stars'],
    steps: 3,
  },
  {
    name: 'a frameset',
    pages: () => ({
      '/': `<frameset cols="200,*"><frame name="menu" src="/menu"><frame name="work" src="/welcome"></frameset>`,
      '/menu': `<a href="/loans" target="work">Loans</a>`,
      '/welcome': `<p>Welcome</p>`,
      '/loans': renderLoggingButton('Renew'),
    }),
    async performActions(page) {
      await clickElement(page.frameLocator('[name=menu]').getByRole('link'));
      await clickElement(getButton(page.frameLocator('[name=work]'), 'Renew'));
    },
    log: ['Renew'],
    steps: 2,
  },
  {
    name: 'an open shadow root on a zoomed page',
    pages: () => `<style>html { zoom: 1.5 }</style><pay-slip><template shadowrootmode="open"><form ${LOG_ON_SUBMIT}>
      <label>Grade <input name="grade"></label><label><input type="checkbox" name="paid" value="paid"> Paid</label><button>Store</button></form></template></pay-slip>`,
    async performActions(page) {
      await typeInto(page.getByLabel('Grade'), 'Senior');
      await clickElement(page.getByLabel('Paid'));
      await clickElement(getButton(page, 'Store'));
    },
    log: ['Senior|paid'],
    steps: 3,
  },
  {
    name: 'a closed shadow root',
    pages:
      () => `<pin-pad style="display: flex; width: 400px; height: 30px"><template shadowrootmode="closed"><style>:host > * { width: 200px; box-sizing: border-box }</style>
      <input aria-label="Locker"><button onclick="log('locker ' + this.previousSibling.value)">Unlock</button></template></pin-pad>`,
    async performActions(page) {
      await clickElement(page.locator('pin-pad'), { position: { x: 50, y: 15 } });
      await page.keyboard.type('B17', { delay: 5 });
      await clickElement(page.locator('pin-pad'), { position: { x: 300, y: 15 } });
    },
    inputs: { B17: 'C40' },
    recordedLog: ['locker B17'],
    log: ['locker C40'],
    steps: 2,
  },
  {
    name: 'a new tab, a self-closing popup, and switching back to the opener',
    pages: () => ({
      '/': `<a href="/policy" target="_blank">Policy</a><button onclick="open('/consent', 'consent', 'width=400,height=300')">Connect</button>${renderLoggingButton('Finish')}`,
      '/policy': renderLoggingButton('Acknowledge'),
      '/consent': `<button onclick="log('granted'); close_()">Grant</button><script>const close_ = () => window.close()</script>`,
    }),
    async performActions(page) {
      for (const [opener, name] of [
        [page.getByRole('link'), 'Acknowledge'],
        [getButton(page, 'Connect'), 'Grant'],
      ] as const) {
        const [tab] = await Promise.all([page.waitForEvent('popup'), clickElement(opener)]);
        await tab.waitForLoadState();
        await pause(500);
        await clickElement(getButton(tab, name)).catch((error) => tab.isClosed() || Promise.reject(error));
        await page.bringToFront();
      }
      await clickElement(getButton(page, 'Finish'));
    },
    log: ['Acknowledge', 'granted', 'Finish'],
    steps: 5,
  },
  {
    name: 'back, forward, reload and single-page routes',
    pages: () => ({
      '/': `<a href="/desk">Desk</a>${renderLoggingButton('Lobby')}`,
      '/desk': `<button onclick="history.pushState(null, '', '/desk?tray'); show()">Tray</button><p id="view"></p><script>
        const show = (onpopstate = () => (view.innerHTML = location.search ? '${renderLoggingButton('Empty')}' : '${renderLoggingButton('Stamp')}'));
        show();
        if (performance.getEntriesByType('navigation')[0].type === 'reload') log('reloaded');</script>`,
    }),
    async performActions(page) {
      const waitForNavigation = (navigation: Promise<unknown>) => navigation.then(() => pause(200));
      await clickElement(page.getByRole('link'));
      await waitForNavigation(page.waitForURL('**/desk'));
      await waitForNavigation(page.goBack({ waitUntil: 'commit' }));
      await clickElement(getButton(page, 'Lobby'));
      await waitForNavigation(page.goForward({ waitUntil: 'commit' }));
      await waitForNavigation(page.reload());
      await clickElement(getButton(page, 'Tray'));
      await clickElement(getButton(page, 'Empty'));
      await waitForNavigation(page.goBack());
      await clickElement(getButton(page, 'Stamp'));
    },
    log: ['Lobby', 'reloaded', 'Empty', 'Stamp'],
    steps: 9,
  },
];
