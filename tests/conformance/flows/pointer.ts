import type { Flow } from '../flow.ts';
import { clickElement, dragMouse, getButton, getCenter, pause } from '../user-actions.ts';

export const pointerFlows: Flow[] = [
  {
    name: 'double, right, middle and modified clicks, and a control that acts on mouse-down',
    pages: () => `<p ondblclick="log('double')">Ledger</p><p oncontextmenu="log('right'); return false">Journal</p>
      <p onauxclick="log('button ' + event.button)">Budget</p><p onclick="log('shift ' + event.shiftKey)">Forecast</p>
      <button onmousedown="log('pressed'); this.remove()">Dismiss</button>`,
    async performActions(page) {
      await clickElement(page.getByText('Ledger'), { clickCount: 2 });
      await clickElement(page.getByText('Journal'), { button: 'right' });
      await clickElement(page.getByText('Budget'), { button: 'middle' });
      await clickElement(page.getByText('Forecast'), { modifiers: ['Shift'] });
      await clickElement(getButton(page, 'Dismiss'));
    },
    log: ['double', 'right', 'button 1', 'shift true', 'pressed'],
    steps: 5,
  },
  {
    name: 'hover menus driven by CSS and by script',
    pages:
      () => `<style>.menu { width: 200px } .menu button { display: none } .menu:hover button { display: block }</style>
      <p>Passed over</p><div class="menu"><span>Accounts</span><button onclick="log('closed')">Close account</button></div>
      <div style="margin-top: 60px; width: 200px" onmouseleave="this.querySelector('div')?.remove()"><span onmouseenter="show(this)">Cards</span></div><script>
      function show(caption) {
        if (!caption.nextSibling) caption.insertAdjacentHTML('afterend', '<div style="position: absolute"><button onclick="log(textContent)">Freeze</button></div>');
      }</script>`,
    async performActions(page) {
      await page.getByText('Passed over').hover();
      await page.getByText('Accounts').hover();
      await clickElement(getButton(page, 'Close account'));
      await page.getByText('Cards').hover();
      await pause();
      await clickElement(getButton(page, 'Freeze'));
    },
    log: ['closed', 'Freeze'],
    steps: 2,
  },
  {
    name: 'a native drag and a pointer-driven slider',
    pages:
      () => `<p draggable="true" style="width: 120px" ondragstart="event.dataTransfer.setData('text', 'claim 7')">Claim</p>
      ${['Review', 'Archive'].map((name) => `<div aria-label="${name}" role="region" style="height: 70px; width: 200px; border: solid" ondragover="return false" ondrop="log(event.dataTransfer.getData('text') + ' in ${name}'); return false"></div>`).join('')}
      <div id="rail" style="margin-top: 20px; width: 400px; background: #ccc"><div id="knob" role="slider" aria-label="Limit" style="width: 20px; height: 20px; background: #000"></div></div><script>
      knob.onpointerdown = ({ pointerId }) => knob.setPointerCapture(pointerId);
      knob.onpointermove = ({ pointerId, clientX }) => knob.hasPointerCapture(pointerId) && (knob.style.marginLeft = Math.round((clientX - rail.offsetLeft) / 40) * 40 + 'px');
      knob.onpointerup = () => log('limit ' + parseInt(knob.style.marginLeft) / 40);</script>`,
    async performActions(page) {
      await dragMouse(page, await getCenter(page.getByText('Claim')), await getCenter(page.getByLabel('Archive')));
      const knob = await getCenter(page.getByRole('slider'));
      await dragMouse(page, knob, { ...knob, x: knob.x + 230 });
    },
    log: ['claim 7 in Archive', 'limit 6'],
    steps: 2,
  },
  {
    name: 'click positions on a canvas and in an SVG',
    pages:
      () => `<canvas aria-label="Floor" width="300" height="100" style="background: #eee" onclick="log('desk ' + Math.floor(event.offsetX / 50))"></canvas>
      <svg aria-label="Chart" width="300" height="100" onclick="log(event.target.id)"><rect id="spring" width="40" height="90"/><rect id="autumn" x="100" width="40" height="60"/></svg>`,
    async performActions(page) {
      await clickElement(page.getByLabel('Floor'), { position: { x: 230, y: 30 } });
      await clickElement(page.locator('#autumn'));
    },
    log: ['desk 4', 'autumn'],
    steps: 2,
  },
  {
    name: 'an infinite-scroll list',
    pages:
      () => `<div id="feed" aria-label="Payments" style="height: 200px; width: 240px; overflow: auto"></div><script>
      function more() {
        for (let n = 0; n < 10; n++) feed.insertAdjacentHTML('beforeend', '<button style="display: block; height: 40px" onclick="log(textContent)">Payment ' + feed.children.length + '</button>');
      }
      feed.onscroll = () => feed.scrollTop + 210 > feed.scrollHeight && feed.children.length < 40 && more();
      more();</script>`,
    async performActions(page) {
      await page.getByLabel('Payments').hover();
      while (!(await getButton(page, 'Payment 24').count())) {
        await page.mouse.wheel(0, 250);
        await pause(150);
      }
      await clickElement(getButton(page, 'Payment 24'));
    },
    log: ['Payment 24'],
    steps: 1,
  },
];
