import type { Protocol } from 'devtools-protocol';
import type { Session } from './host.ts';

export interface Frame {
  id: string;
  parentId?: string;
  url: string;
  /** The CDP session of its document. */
  session: Session;
  /** How many documents it has loaded since the tab was attached. */
  loadCount: number;
  /** `Date.now()` at the latest load. */
  loadedAt: number;
  /** `requested` by the page, then `started` by the browser. Cleared when it commits or is cancelled. */
  navigation?: { state: 'requested' | 'started'; since: number };
}

/** A navigation that has not started within this time was handled by another program, as `mailto:` is. */
const NAVIGATION_START_TIMEOUT_MS = 500;

export function isNavigating({ navigation }: Frame): boolean {
  return (
    navigation !== undefined &&
    (navigation.state === 'started' || performance.now() - navigation.since < NAVIGATION_START_TIMEOUT_MS)
  );
}

/** One tab's frames, across its sessions. */
export class FrameTree {
  readonly #frames = new Map<string, Frame>();
  readonly #onChange: () => void;
  #mainId = '';

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get main(): Frame {
    return this.#frames.get(this.#mainId) as Frame;
  }

  get(id: string | undefined): Frame | undefined {
    return this.#frames.get(id ?? '');
  }

  getChildren(parent: Frame): Frame[] {
    return [...this.#frames.values()].filter(({ parentId }) => parentId === parent.id);
  }

  /** Depth first, with cross-site frames last. This matches the tools whose formats refer to frames by index. */
  listAll(): Frame[] {
    const flatten = (frame: Frame): Frame[] => [frame, ...this.getChildren(frame).flatMap(flatten)];
    const getCrossSiteRank = (frame: Frame): number => Number(frame.session !== this.main.session);
    return flatten(this.main).sort((a, b) => getCrossSiteRank(a) - getCrossSiteRank(b));
  }

  async addSession(session: Session): Promise<void> {
    const updateFrame = (id: string, getChanges: (frame: Frame) => Partial<Frame>): void => {
      const frame = this.#frames.get(id);
      if (frame) Object.assign(frame, getChanges(frame));
      this.#onChange();
    };
    const markNavigating = (id: string, state: 'requested' | 'started'): void =>
      updateFrame(id, () => ({ navigation: { state, since: performance.now() } }));
    const upsertFrame = ({
      id,
      parentId,
      url,
      urlFragment = '',
      unreachableUrl,
    }: Pick<Protocol.Page.Frame, 'id' | 'parentId' | 'url' | 'urlFragment' | 'unreachableUrl'>): void => {
      const existing = this.#frames.get(id) ?? { loadCount: 0, loadedAt: 0 };
      this.#frames.set(
        id,
        Object.assign(existing, { id, parentId, url: unreachableUrl ?? url + urlFragment, session }),
      );
      if (!parentId) this.#mainId = id;
    };
    session.on('Page.frameAttached', ({ frameId, parentFrameId }) => {
      if (!this.#frames.has(frameId)) upsertFrame({ id: frameId, parentId: parentFrameId, url: 'about:blank' });
    });
    session.on('Page.frameDetached', ({ frameId, reason }) => {
      if (reason === 'remove') this.#frames.delete(frameId);
      updateFrame(frameId, () => ({ navigation: undefined }));
    });
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      if (disposition === 'currentTab') markNavigating(frameId, 'requested');
    });
    session.on('Page.frameStartedNavigating', ({ frameId }) => markNavigating(frameId, 'started'));
    session.on('Page.frameStoppedLoading', ({ frameId }) =>
      updateFrame(frameId, ({ navigation }) => (navigation?.state === 'started' ? { navigation: undefined } : {})),
    );
    session.on('Page.navigatedWithinDocument', ({ frameId, url, navigationType }) =>
      updateFrame(frameId, ({ navigation }) => ({
        url,
        navigation: navigationType === 'fragment' ? undefined : navigation,
      })),
    );
    session.on('Page.frameNavigated', ({ frame }) => {
      for (const child of this.#frames.values()) if (child.parentId === frame.id) this.#frames.delete(child.id);
      upsertFrame(frame);
      updateFrame(frame.id, ({ loadCount }) => ({
        loadCount: loadCount + 1,
        loadedAt: Date.now(),
        navigation: undefined,
      }));
    });
    // A frame that is known already may have moved to its own session since this tree was taken.
    const addTree = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): void => {
      upsertFrame(frame);
      childFrames.filter((child) => !this.#frames.has(child.frame.id)).forEach(addTree);
    };
    addTree((await session.send('Page.getFrameTree')).frameTree);
  }
}
