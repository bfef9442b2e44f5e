import { expect, test } from 'vitest';
import { clickElement, getButton } from '../../conformance/user-actions.ts';
import { useRecorder } from './support.ts';

const recordTask = useRecorder();

const createDisclosureRenderer = (attribute: string) => (isOpen: boolean) =>
  `<button ${attribute}="${isOpen}" onclick="more.hidden = !more.hidden; setAttribute('${attribute}', !more.hidden)">Filters</button>
  <p id="more" ${isOpen ? '' : 'hidden'}><button onclick="log('reset')">Reset</button></p>`;

test.each([
  ['Open', createDisclosureRenderer('aria-expanded')],
  ['Switch on', createDisclosureRenderer('aria-pressed')],
  [
    'Open',
    (isOpen) =>
      `<details ${isOpen ? 'open' : ''}><summary>Filters</summary><button onclick="log('reset')">Reset</button></details>`,
  ],
])('%s does not toggle an element that is already open (%#)', async (verb, renderDisclosure) => {
  const { expectSuccess, site, page } = await recordTask(
    ({ changed }) => renderDisclosure(changed),
    async (page) => {
      await clickElement(page.getByText('Filters'));
      await clickElement(getButton(page, 'Reset'));
    },
  );
  expect((await expectSuccess()).steps[0]?.title).toBe(`${verb} "Filters"`);
  site.state.changed = false;
  await page.goto('about:blank');
  await expectSuccess();
  expect(site.log).toEqual(['reset', 'reset']);
});

test('an expanding button that sends a write is clicked regardless of its state', async () => {
  const { expectSuccess, site } = await recordTask(
    ({ changed }) => ({
      '/': `<button aria-expanded="${changed}" onclick="ariaExpanded = true; log('sent'); fetch('/quote', { method: 'POST' })">Get a quote</button>`,
      '/quote': '',
    }),
    (page) => clickElement(getButton(page, 'Get a quote')),
  );
  await expectSuccess();
  expect(site.log).toEqual(['sent']);
});
