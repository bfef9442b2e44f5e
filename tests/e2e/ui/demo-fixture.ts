import type { Page } from 'playwright-core';
import { loadSample } from '../../../demo/samples.js';
import { startDemo } from '../../../demo/server.js';
import type { Capability } from '../../../src/capability/schema.ts';
import { launchExtension } from '../../support/extension.ts';

export type DemoFixture = Awaited<ReturnType<typeof launchDemoFixture>>;

/** Launches the extension on the demo. `samples` maps each capability name to the sample to store under it. */
export async function launchDemoFixture(
  samples: Record<string, 'read-balance' | 'transfer' | 'sign-in'> = {},
  args: string[] = [],
) {
  const demo = await startDemo();
  const rote = await launchExtension({ args });
  for (const [name, sample] of Object.entries(samples))
    await rote.seedCapability({ ...loadSample(sample, demo.url), name });
  const page = await rote.openPage(`${demo.url}/members`);
  return {
    demo,
    rote,
    page,
    getSavingsBalance: (member: string): number => demo.state.members.get(member).balances.Savings / 100,
    readCapabilities: () => rote.readStore<Capability>('capabilities'),
    async close() {
      await rote.close();
      await demo.close();
    },
  };
}

export async function findMember(page: Page, memberNumber: string) {
  await page.getByLabel('Member number').click();
  await page.keyboard.type(memberNumber);
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('heading', { name: 'Member profile' }).waitFor();
}

/** Locates the `<dd>` that follows the `<dt>` with the text `caption`. */
export const getDefinitionValue = (page: Page, caption: string) => page.locator(`dt:text-is("${caption}") + dd`);
