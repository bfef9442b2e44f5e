import { CodeXml, ListChecks, Play, Share2, Sheet } from 'lucide';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { getCapability } from '../../store/capabilities.ts';
import type { CapabilityEntry } from '../../store/records.ts';
import { Button } from '../controls/button.tsx';
import { Menu } from '../controls/menu.tsx';
import { getManageMenuItems } from '../editing/manage.tsx';
import { exportToPlaywright, openShareDialog } from '../exchange/commands.tsx';
import { formatCount, formatHost } from '../state/format.ts';
import { isPopup, navigateToRoute } from '../state/route.ts';
import { useStoreQuery } from '../state/use-store-query.ts';
import { HealthChip } from './health-chip.tsx';

function LazyRunForm({ id, onClose }: { id: string; onClose: () => void }): JSX.Element | null {
  const loaded = useStoreQuery(() => Promise.all([import('../run/run-form.tsx'), getCapability(id)]), ['capabilities']);
  const [module, capability] = loaded ?? [];
  return module && capability ? <module.RunForm capability={capability} onClose={onClose} /> : null;
}

interface Props {
  entry: CapabilityEntry;
  staleAfterDays: number;
  /** True if the run form is expanded. */
  open: boolean;
  onOpen: (open: boolean) => void;
}

export function LibraryItem({ entry, staleAfterDays, open, onOpen }: Props): JSX.Element {
  const { id, name, origins, stepCount } = entry;
  const item = useRef<HTMLLIElement>(null);
  const wasOpen = useRef(open);
  useLayoutEffect(() => {
    if (wasOpen.current && !open && document.activeElement === document.body)
      item.current?.querySelector<HTMLElement>('.soft')?.focus({ preventScroll: true });
    wasOpen.current = open;
  }, [open]);
  const openEditor = (): Promise<void> => navigateToRoute({ screen: 'capability', id });
  return (
    <li ref={item} class="capability" aria-label={name}>
      <div class="row top">
        <div class="grow">
          <h3 class="clamp" title={name}>
            {isPopup ? (
              name
            ) : (
              <button type="button" class="link clamp" onClick={openEditor}>
                {name}
              </button>
            )}
          </h3>
          <p class="muted clip">
            {formatCount(stepCount, 'step')} · {origins[0] ? formatHost(origins[0]) : 'any site'}
          </p>
        </div>
        {!open && (
          <Button kind="soft" icon={Play} onPress={() => onOpen(true)}>
            Run
          </Button>
        )}
      </div>
      <div class="row tools">
        <p class="grow">
          <HealthChip entry={entry} staleAfterDays={staleAfterDays} />
        </p>
        <Button icon={ListChecks} label="Edit" onPress={openEditor} />
        <Button icon={CodeXml} label="Export to Playwright" onPress={() => exportToPlaywright(id)} />
        <Button icon={Share2} label="Share JSON" onPress={() => openShareDialog([id])} />
        <Menu
          label="More"
          items={[
            {
              label: 'Batch from a spreadsheet',
              icon: Sheet,
              onPress: () => navigateToRoute({ screen: 'capability', id, tab: 'Batch' }),
            },
            ...getManageMenuItems(entry),
          ]}
        />
      </div>
      {open && <LazyRunForm id={id} onClose={() => onOpen(false)} />}
    </li>
  );
}
