import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { CapabilityEntry } from '../../store/records.ts';
import { DEFAULT_SETTINGS, getSettings } from '../../store/settings.ts';
import { usePaged } from '../controls/use-paged.tsx';
import { currentTab } from '../state/current-tab.ts';
import { useStoreQuery } from '../state/use-store-query.ts';
import { LibraryItem } from './library-item.tsx';

const PAGE_SIZE = 15;

function filterEntries(entries: CapabilityEntry[], query: string): CapabilityEntry[] {
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (!terms.length) return entries;
  return entries.filter(({ name, description = '', origins }) => {
    const text = [name, description, ...origins].join(' ').toLowerCase();
    return terms.every((term) => text.includes(term));
  });
}

export function Library({ entries }: { entries: CapabilityEntry[] }): JSX.Element {
  const [query, setQuery] = useState('');
  const [openId, setOpenId] = useState<string>();
  const { staleAfterDays } = useStoreQuery(getSettings, ['settings']) ?? DEFAULT_SETTINGS;
  const origin = URL.parse(currentTab.value?.url ?? '')?.origin ?? '';
  const isForCurrentSite = (entry: CapabilityEntry): boolean => entry.origins.includes(origin);
  const matches = filterEntries(entries, query);
  const [visibleEntries, moreButton] = usePaged(
    [...matches.filter(isForCurrentSite), ...matches.filter((entry) => !isForCurrentSite(entry))],
    PAGE_SIZE,
  );
  const currentSiteEntries = visibleEntries.filter(isForCurrentSite);
  const groups = [
    ['This site', currentSiteEntries],
    [currentSiteEntries.length ? 'Other sites' : 'All sites', visibleEntries.slice(currentSiteEntries.length)],
  ] as const;
  return (
    <>
      <input
        type="search"
        aria-label="Search"
        placeholder="Search by name or site"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      {groups.map(
        ([title, group]) =>
          group.length > 0 && (
            <section key={title === 'This site'} class="stack tight">
              <h2 class="caption">{title}</h2>
              <ul class="card">
                {group.map((entry) => (
                  <LibraryItem
                    key={entry.id}
                    entry={entry}
                    staleAfterDays={staleAfterDays}
                    open={openId === entry.id}
                    onOpen={(open) => setOpenId(open ? entry.id : undefined)}
                  />
                ))}
              </ul>
            </section>
          ),
      )}
      {!matches.length && <p class="muted">Nothing matches “{query}”.</p>}
      {moreButton}
    </>
  );
}
