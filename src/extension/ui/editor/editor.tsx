import { CodeXml, Play, Share2, SlidersHorizontal } from 'lucide';
import type { JSX } from 'preact';
import type { Capability } from '../../../capability/schema.ts';
import { getCapability, getCapabilityEntry } from '../../store/capabilities.ts';
import type { CapabilityEntry } from '../../store/records.ts';
import { DEFAULT_SETTINGS, getSettings } from '../../store/settings.ts';
import { BatchTab } from '../batch/batch-tab.tsx';
import { Button } from '../controls/button.tsx';
import { closeDialog, ModalDialog, openDialog } from '../controls/dialog.tsx';
import { Menu } from '../controls/menu.tsx';
import { NotFoundScreen, Screen } from '../controls/screen.tsx';
import { Tabs } from '../controls/tabs.tsx';
import { PickerNotice } from '../editing/element-picker.tsx';
import { getManageMenuItems } from '../editing/manage.tsx';
import { exportToPlaywright, openShareDialog } from '../exchange/commands.tsx';
import { HistoryTab } from '../history/history-tab.tsx';
import { ActivityFeed } from '../home/activity-feed.tsx';
import { HealthChip } from '../home/health-chip.tsx';
import { RecordingReview } from '../recording/review.tsx';
import { RunForm } from '../run/run-form.tsx';
import { EDITOR_TABS, type EditorTab, navigateToRoute } from '../state/route.ts';
import { useStoreQuery } from '../state/use-store-query.ts';
import { ChecksTab } from './checks-tab.tsx';
import { DetailsDialog } from './details-dialog.tsx';
import { InputsTab } from './inputs-tab.tsx';
import { StepsTab } from './steps-tab.tsx';

function TabContent({
  tab,
  capability,
  entry,
}: {
  tab: EditorTab;
  capability: Capability;
  entry: CapabilityEntry;
}): JSX.Element {
  switch (tab) {
    case 'Steps':
      return (
        <>
          <ActivityFeed capabilityId={entry.id} />
          {entry.unreviewed && !entry.lastRunAt && <RecordingReview id={entry.id} />}
          <StepsTab capability={capability} />
        </>
      );
    case 'Inputs':
      return <InputsTab capability={capability} />;
    case 'Checks':
      return <ChecksTab capability={capability} />;
    case 'Batch':
      return <BatchTab capability={capability} />;
    case 'History':
      return <HistoryTab capability={capability} />;
  }
}

/** One capability in the side panel. Every edit is saved as it is made. */
export function Editor({ id, tab }: { id: string; tab: EditorTab }): JSX.Element | null {
  const loaded = useStoreQuery(() => Promise.all([getCapability(id), getCapabilityEntry(id)]), ['capabilities']);
  const { staleAfterDays } = useStoreQuery(getSettings, ['settings']) ?? DEFAULT_SETTINGS;
  const [capability, entry] = loaded ?? [];
  if (!capability || !entry) return <NotFoundScreen itemName="capability" loading={!loaded} />;
  const showTab = (name: EditorTab): Promise<void> => navigateToRoute({ screen: 'capability', id, tab: name });

  const openRunDialog = async (): Promise<void> => {
    await showTab('Steps');
    // Reload: clicking Run blurs the focused field, which may have just saved an edit.
    const latest = (await getCapability(id)) ?? capability;
    openDialog(
      <ModalDialog title={latest.name}>
        <RunForm capability={latest} onClose={closeDialog} />
      </ModalDialog>,
    );
  };

  const tools = (
    <Menu
      label="More"
      items={[
        {
          label: 'Details',
          icon: SlidersHorizontal,
          onPress: () => openDialog(<DetailsDialog capability={capability} />),
        },
        { label: 'Export to Playwright', icon: CodeXml, onPress: () => exportToPlaywright(id) },
        { label: 'Share JSON', icon: Share2, onPress: () => openShareDialog([id]) },
        ...getManageMenuItems(entry),
      ]}
    />
  );
  const actions = tab !== 'Batch' && (
    <>
      <p class="grow">
        <HealthChip entry={entry} staleAfterDays={staleAfterDays} />
      </p>
      <Button kind="primary" icon={Play} onPress={openRunDialog}>
        Run
      </Button>
    </>
  );
  return (
    <Screen title={capability.name} back={{ screen: 'home' }} tools={tools} actions={actions}>
      <Tabs names={EDITOR_TABS} selected={tab} onSelect={showTab}>
        <PickerNotice />
        <TabContent tab={tab} capability={capability} entry={entry} />
      </Tabs>
    </Screen>
  );
}
