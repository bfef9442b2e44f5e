import { ArrowLeft, X } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { getBackgroundError, setBackgroundError } from '../../store/background-error.ts';
import { navigateToRoute, type Route } from '../state/route.ts';
import { useStoreQuery } from '../state/use-store-query.ts';
import { Button } from './button.tsx';
import { Notice } from './notice.tsx';

const LOGO = <img src="/icons/icon.svg" alt="" width={22} height={22} />;

interface Props {
  title: string;
  /** The Back button's route. If undefined, `icon` or the logo is shown before the title. */
  back?: Route;
  icon?: JSX.Element;
  tools?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

function BackgroundErrorBanner(): JSX.Element | null {
  const errorMessage = useStoreQuery(getBackgroundError, ['background-error']);
  if (!errorMessage) return null;
  return (
    <div class="banner">
      <Notice tone="bad" alert>
        <div class="row top">
          <p class="grow">{errorMessage}</p>
          <Button icon={X} label="Dismiss" onPress={() => setBackgroundError()} />
        </div>
      </Notice>
    </div>
  );
}

/** The layout shared by all popup and side panel screens. */
export function Screen({ title, back, icon = LOGO, tools, actions, children }: Props): JSX.Element {
  return (
    <div class="screen">
      <header class="bar">
        {back ? <Button icon={ArrowLeft} label="Back" onPress={() => navigateToRoute(back)} /> : icon}
        <h1 class="grow clamp" title={title}>
          {title}
        </h1>
        {tools}
      </header>
      <main>
        <BackgroundErrorBanner />
        {children}
      </main>
      {actions && <footer class="bar actions">{actions}</footer>}
    </div>
  );
}

/** Renders nothing while `loading`; otherwise says that the item no longer exists. */
export function NotFoundScreen({ itemName, loading }: { itemName: string; loading: boolean }): JSX.Element | null {
  if (loading) return null;
  return (
    <Screen title="Not found" back={{ screen: 'home' }}>
      <div class="content">
        <Notice tone="plain">This {itemName} has been deleted, or has expired.</Notice>
      </div>
    </Screen>
  );
}
