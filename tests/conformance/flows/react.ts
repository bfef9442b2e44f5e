import { bundleReactApp } from '../../support/react-app.ts';
import type { Flow } from '../flow.ts';
import { clickElement, getButton, pause, typeInto } from '../user-actions.ts';

const TRANSITION_MS = 400;
const bundleUrl = await bundleReactApp();

const createPages = (library: string) => () => ({
  '/': `<div id="root" data-library="${library}"></div><script src="${bundleUrl}"></script>`,
  '/quote': '',
});

async function pickOption(option) {
  await pause(TRANSITION_MS);
  await clickElement(option);
  await pause(TRANSITION_MS);
}

// Each replay chooses the tier that is already selected, so the recorded POST /quote is not sent.
export const reactFlows: Flow[] = [
  {
    name: 'React 19 with MUI',
    pages: createPages('mui'),
    async performActions(page) {
      await typeInto(page.getByLabel('Name'), 'Grace');
      await typeInto(page.getByRole('combobox', { name: 'City' }), 'Lis');
      await pickOption(page.getByRole('option', { name: 'Lisbon' }));
      await clickElement(page.getByRole('combobox', { name: 'Tier' }));
      await pickOption(page.getByRole('option', { name: 'Gold' }));
      await clickElement(getButton(page, 'Show'));
      await typeInto(page.getByLabel('Door word'), 'marker-pw-7731');
      await clickElement(page.getByLabel('Active'));
      await clickElement(getButton(page, 'Save'));
    },
    inputs: { Grace: 'Niklaus', Lisbon: 'Paris', Gold: 'Bronze' },
    secrets: ['marker-pw-7731'],
    recordedLog: ['Grace|Lisbon|Gold|marker-pw-7731|true'],
    log: ['Niklaus|Paris|Bronze|marker-pw-7731|true'],
    steps: 7,
  },
  {
    name: 'React 19 with Ant Design',
    pages: createPages('antd'),
    async performActions(page) {
      await typeInto(page.getByLabel('Name'), 'Grace');
      await typeInto(page.getByLabel('City'), 'Lis');
      await pickOption(page.getByTitle('Lisbon').last());
      await typeInto(page.getByLabel('Seats'), '12');
      await clickElement(page.getByLabel('Tier'));
      await pickOption(page.getByRole('option', { name: 'Gold' }));
      await clickElement(page.locator('.ant-input-password-icon'));
      await typeInto(page.getByLabel('Door word'), 'marker-pw-7732');
      await clickElement(getButton(page, 'Save'));
    },
    inputs: { Grace: 'Niklaus', Lisbon: 'Paris', 12: '40', Gold: 'Bronze' },
    secrets: ['marker-pw-7732'],
    recordedLog: ['Grace|Lisbon|12|Gold|marker-pw-7732'],
    log: ['Niklaus|Paris|40|Bronze|marker-pw-7732'],
    steps: 7,
  },
];
