import { CircleDot, Import, PanelRight, Settings } from 'lucide';
import type { JSX } from 'preact';
import browser from 'webextension-polyfill';
import { getUrlRestriction } from '../../messages/restricted-urls.ts';
import { sendCommand } from '../../messages/send.ts';
import { listCapabilities } from '../../store/capabilities.ts';
import { Button } from '../controls/button.tsx';
import { Notice } from '../controls/notice.tsx';
import { Screen } from '../controls/screen.tsx';
import { openImportDialog } from '../exchange/commands.tsx';
import { currentTab, getCurrentTabId } from '../state/current-tab.ts';
import { isPopup, navigateToRoute } from '../state/route.ts';
import { useLazyModule, useStoreQuery } from '../state/use-store-query.ts';
import { ActivityFeed } from './activity-feed.tsx';
import { Library } from './library.tsx';
import { Welcome } from './welcome.tsx';

function LazyReview({ id }: { id: string }): JSX.Element | null {
  const module = useLazyModule(() => import('../recording/review.tsx'));
  return module && <module.RecordingReview id={id} />;
}

export function Home(): JSX.Element {
  const entries = useStoreQuery(listCapabilities, ['capabilities']);
  const restriction = currentTab.value && getUrlRestriction(currentTab.value.url);
  const [newest] = entries ?? [];
  const startRecording = async (): Promise<unknown> => sendCommand({ type: 'record', tabId: await getCurrentTabId() });
  const tools = (
    <>
      <Button icon={Import} label="Import" onPress={openImportDialog} />
      {isPopup && (
        <Button icon={PanelRight} label="Open the side panel" onPress={() => navigateToRoute({ screen: 'home' })} />
      )}
      <Button icon={Settings} label="Settings" onPress={() => browser.runtime.openOptionsPage()} />
      <Button kind="primary" icon={CircleDot} disabled={Boolean(restriction)} onPress={startRecording}>
        Record
      </Button>
    </>
  );
  return (
    <Screen title="Rote" tools={tools}>
      <div class="content stack">
        {restriction && <Notice tone="plain">{restriction}</Notice>}
        <ActivityFeed />
        {newest?.unreviewed && !newest.lastRunAt && <LazyReview key={newest.id} id={newest.id} />}
        {entries && (entries.length ? <Library entries={entries} /> : <Welcome />)}
      </div>
    </Screen>
  );
}
