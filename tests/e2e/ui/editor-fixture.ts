import { onTestFinished } from 'vitest';
import type { Capability } from '../../../src/capability/schema.ts';
import { launchDemoFixture } from './demo-fixture.ts';
import { openEditor } from './page-objects.ts';

/** A per-test demo fixture with the transfer sample open in the side panel. `modify` may mutate the sample first. */
export async function launchEditorFixture(modify?: (transfer: Capability) => unknown) {
  const fixture = await launchDemoFixture({ Transfer: 'transfer' });
  onTestFinished(fixture.close);
  if (modify) {
    const [transfer] = await fixture.readCapabilities();
    modify(transfer!);
    await fixture.rote.seedCapability(transfer!);
  }
  return { ...fixture, panel: await openEditor(fixture.rote, 'Transfer') };
}
