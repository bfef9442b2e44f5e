/** Finds the status messages that a page shows in response to an action. */

import { isStatusText, isSuccessText, type MessageTone, type StatusMessage } from '../match/status-messages.ts';
import { collapseWhitespace } from '../util/text-matching.ts';
import type { MutationTracker } from './mutation-tracker.ts';

const MESSAGE_CLASS_KEYWORDS = [
  'alert',
  'toast',
  'snackbar',
  'flash',
  'notif',
  'notice',
  'error',
  'success',
  'invalid-feedback',
];
const MESSAGE_SELECTOR = [
  '[role=alert]',
  '[role=status]',
  '[aria-live=assertive]',
  'output',
  ...MESSAGE_CLASS_KEYWORDS.map((word) => `[class*=${word} i]`),
].join();
export const LIVE_REGION_SELECTOR = `${MESSAGE_SELECTOR},[aria-live=polite]`;
const NON_MESSAGE_SELECTOR =
  'input,textarea,select,option,button,a,label,td,th,script,style,[contenteditable],[role=option],[role=gridcell]';
const VISIBILITY_ATTRIBUTES = new Set(['class', 'style', 'hidden', 'open', 'aria-hidden', 'role']);
const MAX_MESSAGE_LENGTH = 300;
const MAX_CANDIDATE_COUNT = 60;
/** A subtree with more elements than this is a new view, in which only live regions and headings count as messages. */
const MAX_MESSAGE_ELEMENT_COUNT = 12;

function getToneFromClasses(element: Element): MessageTone {
  const classes = [element, element.firstElementChild, element.parentElement].map(
    (node) => node?.getAttribute('class') ?? '',
  );
  for (const className of classes) {
    if (
      /(^|[\s_-])(error|errornote|errorlist|danger|invalid|negative|failure)($|[\s_-])/i.test(className) &&
      !/btn|button/.test(className)
    )
      return 'bad';
    if (/(^|[\s_-])(success|positive)($|[\s_-])/i.test(className) && !/btn|button/.test(className)) return 'good';
  }
  return 'plain';
}

function readStatusMessage(element: Element): StatusMessage | undefined {
  if (!(element instanceof HTMLElement) || !element.isConnected || element.closest(NON_MESSAGE_SELECTOR)) return;
  const content = element.textContent;
  if (content.length > 4 * MAX_MESSAGE_LENGTH || !content.trim()) return;
  const live = element.matches(LIVE_REGION_SELECTOR);
  if (!live && !isStatusText(content)) return;
  if (
    element.querySelector('input,textarea,select,[contenteditable]') ||
    !element.checkVisibility({ visibilityProperty: true })
  )
    return;
  const text = collapseWhitespace(element.innerText);
  return text && text.length <= MAX_MESSAGE_LENGTH
    ? { text, tone: live ? getToneFromClasses(element) : 'plain', live }
    : undefined;
}

function readStatusMessages(elements: Iterable<Element>): StatusMessage[] {
  const messages = [...elements].flatMap((element) => readStatusMessage(element) ?? []);
  return [
    ...new Map(
      messages
        .sort((a, b) => Number(a.tone !== 'plain') - Number(b.tone !== 'plain'))
        .map((message) => [message.text, message]),
    ).values(),
  ];
}

function findMessageCandidates(root: ParentNode): Element[] {
  // One or two `.message` elements are status messages. More are a conversation.
  const messages = root.querySelectorAll('.message,.msg,#message');
  const successMessages =
    messages.length > 2 ? [] : [...messages].filter(({ textContent }) => isSuccessText(textContent));
  return [...successMessages, ...root.querySelectorAll(`${LIVE_REGION_SELECTOR},h1,h2`)].slice(0, MAX_CANDIDATE_COUNT);
}

/** True inside a live region with no message markup that holds several entries or is beside the main content. */
function isInFeed(element: Element): boolean {
  const region = element.closest(LIVE_REGION_SELECTOR);
  if (!region || region.matches(MESSAGE_SELECTOR) || region.querySelector(MESSAGE_SELECTOR)) return false;
  return region.childElementCount > 1 || region.closest('aside,[role=complementary],[role=log],[role=feed]') !== null;
}

export const getVisibleStatusMessages = (): StatusMessage[] => readStatusMessages(findMessageCandidates(document));

/** Collects the messages that appear or change from one `reset` to the next. */
export class StatusMessageTracker {
  #candidates = new Set<Element>();
  /** The text of messages that were already visible, so that a class change on an ancestor does not make them new. */
  readonly #previousTexts = new WeakMap<Element, string>();
  readonly #rewritten = new Set<Element>();
  /** All messages in a new document are responses to the action that loaded it. */
  #scanWholeDocument: boolean;
  /** A message outside any feed has appeared since the last `reset`. */
  #hasOwnMessage = false;

  constructor(mutations: MutationTracker, scanWholeDocument: boolean) {
    this.#scanWholeDocument = scanWholeDocument;
    mutations.subscribe((records) => {
      if (document.readyState !== 'loading') for (const record of records.slice(-500)) this.#collectCandidates(record);
    });
  }

  reset(): void {
    for (const element of this.#getCandidateElements())
      this.#previousTexts.set(element, readStatusMessage(element)?.text ?? '');
    this.#candidates = new Set();
    this.#rewritten.clear();
    this.#hasOwnMessage = false;
    this.#scanWholeDocument = false;
  }

  /** With `skipsFeeds`, omits the entries of live feeds once the page has shown another message. */
  getNewMessages({ skipsFeeds = false }: { skipsFeeds?: boolean } = {}): StatusMessage[] {
    const isNew = (element: Element): boolean =>
      this.#rewritten.has(element) ||
      !this.#previousTexts.has(element) ||
      this.#previousTexts.get(element) !== readStatusMessage(element)?.text;
    const elements = this.#getCandidateElements().filter(isNew);
    if (!skipsFeeds) return readStatusMessages(elements);
    const ownMessages = readStatusMessages(elements.filter((element) => !isInFeed(element)));
    this.#hasOwnMessage ||= ownMessages.some(({ live }) => live);
    return this.#hasOwnMessage ? ownMessages : readStatusMessages(elements);
  }

  #getCandidateElements(): Element[] {
    return [...this.#candidates, ...(this.#scanWholeDocument ? findMessageCandidates(document) : [])];
  }

  #collectCandidates({ type, target, addedNodes, attributeName }: MutationRecord): void {
    if (type === 'attributes' && !VISIBILITY_ATTRIBUTES.has(attributeName ?? '')) return;
    for (const node of type === 'childList' ? addedNodes : [target]) {
      const element = node instanceof Element ? node : node.parentElement;
      if (!element || element === document.body || element === document.documentElement) continue;
      const liveRegion = element.closest(LIVE_REGION_SELECTOR);
      const isSmall = !element.getElementsByTagName('*')[MAX_MESSAGE_ELEMENT_COUNT];
      const descendants =
        type === 'attributes' && !isSmall && attributeName === 'class' ? [] : findMessageCandidates(element);
      for (const candidate of [...(liveRegion ? [liveRegion] : []), ...(isSmall ? [element] : []), ...descendants]) {
        if (
          this.#candidates.size >= 5 * MAX_CANDIDATE_COUNT &&
          candidate !== liveRegion &&
          !candidate.matches(LIVE_REGION_SELECTOR)
        )
          continue;
        this.#candidates.add(candidate);
        if (type !== 'attributes') this.#rewritten.add(candidate);
      }
    }
  }
}
