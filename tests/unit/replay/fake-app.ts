/** An in-memory web app with its server. Its state outlives each `Tab` that is attached to it, as a browser's does. */
import type { StatusMessage } from '../../../src/match/status-messages.ts';
import type {
  Command,
  CommandResult,
  DialogHandler,
  ObservedEffects,
  OpenDialog,
  Tab,
} from '../../../src/replay/tab.ts';

export const ORIGIN = 'https://app.test';

/** What the app does when an element is clicked or filled. */
export interface FakeBehavior {
  /** Opens first. Nothing else happens unless it is accepted. */
  dialog?: OpenDialog;
  /** Posts the values of the page's fields to this path. */
  postPath?: string;
  /** The response status. The server commits only below 400. Default 200. */
  status?: number;
  navigateTo?: string;
  message?: StatusMessage;
  download?: { name: string } | Error;
}

export interface FakeElement extends FakeBehavior {
  name: string;
  tag: 'input' | 'button' | 'p';
  text?: string;
  /** Default: `getXpath(name)`. At any other XPath, only healing finds the element. */
  xpath?: string;
  /** The name in the recording, if the element has been renamed. Only the model finds it. */
  recordedName?: string;
  obstacle?: string;
  /** The `Date.now()` from which the element is in the page. */
  appearsAt?: number;
  /** The results of the next commands, which then have no effect. */
  deliveryResults?: CommandResult[];
}

export interface FakePage {
  elements: FakeElement[];
  challenge?: Awaited<ReturnType<Tab['detectAuthChallenge']>>;
  /** Opens when the page is left. */
  unloadDialog?: OpenDialog;
}

export interface Commit {
  path: string;
  values: Record<string, string>;
}

export const getXpath = (name: string): string => `/html[1]/body[1]/${name.toLowerCase().replaceAll(' ', '-')}[1]`;

export class FakeApp {
  readonly pages: Record<string, FakePage>;
  /** Every write that the server accepted. */
  readonly commits: Commit[] = [];
  /** When each of them was sent, as the page's Performance API remembers it. */
  readonly writes: { path: string; timestamp: number }[] = [];
  /** Every command that reached the page, such as `click Save`. */
  readonly commandLog: string[] = [];
  url: string = 'about:blank';
  loadedAt: number = 0;
  fieldValues: Record<string, string> = {};
  messages: StatusMessage[] = [];

  constructor(pages: Record<string, FakePage>) {
    this.pages = pages;
  }

  get page(): FakePage {
    return this.pages[new URL(this.url).pathname] ?? { elements: [] };
  }

  listElements(): FakeElement[] {
    return this.page.elements.filter(({ appearsAt = 0 }) => appearsAt <= Date.now());
  }

  /** Loads a new document, which has no field values and no messages. Without `url`, reloads. */
  loadPage(url: string = this.url): void {
    this.url = new URL(url, ORIGIN).href;
    this.loadedAt = Date.now();
    this.fieldValues = {};
    this.messages = [];
  }

  createEmptyEffects(): ObservedEffects {
    const urls = [{ before: this.url, now: this.url }];
    return {
      pending: false,
      closed: false,
      loaded: false,
      openedTab: false,
      urls,
      requests: [],
      messages: [],
      downloads: [],
    };
  }

  /** Returns the effects that a tab observes after `command`. */
  applyCommand(command: Command, element: FakeElement | undefined, answerDialog: DialogHandler): ObservedEffects {
    if (command.type === 'goto') {
      this.commandLog.push(`goto ${command.url}`);
      return this.applyBehavior({ dialog: this.page.unloadDialog, navigateTo: command.url }, answerDialog);
    }
    if (!element || (command.type !== 'click' && command.type !== 'fill'))
      throw new Error(`FakeApp does not implement the command "${command.type}".`);
    this.commandLog.push(`${command.type} ${element.name}`);
    if (command.type === 'fill') this.fieldValues[element.name] = command.value;
    return this.applyBehavior(element, answerDialog);
  }

  applyBehavior(behavior: FakeBehavior, answerDialog: DialogHandler = () => undefined): ObservedEffects {
    const { dialog, postPath, status = 200, navigateTo, message, download } = behavior;
    const effects = this.createEmptyEffects();
    if (dialog) {
      const answer = answerDialog(dialog);
      if (!answer) effects.unexpectedDialog = dialog;
      if (!answer?.accept) return effects;
    }
    if (postPath) {
      effects.requests.push({ method: 'POST', path: postPath, document: false, done: true, status });
      if (status >= 400) return effects;
      this.writes.push({ path: postPath, timestamp: Date.now() });
      this.commits.push({ path: postPath, values: { ...this.fieldValues } });
    }
    if (navigateTo) {
      const previousUrl = this.url;
      this.loadPage(navigateTo);
      effects.loaded = true;
      effects.urls = [{ before: previousUrl, now: this.url }];
    }
    if (message) this.messages = effects.messages = [message];
    if (download) {
      const result = download instanceof Error ? Promise.reject(download) : Promise.resolve(download);
      // The run attaches its handler later.
      result.catch(() => {});
      effects.downloads.push(result);
    }
    return effects;
  }
}
