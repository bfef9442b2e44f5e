/** A room-booking task in each third-party format that Rote imports. */

export const BOOKING_PAGE = `<main><form onsubmit="return false">
  <label>Guest <input id="guest"></label>
  <label>Room <select id="room"><option value="1">Single</option><option value="2">Double</option></select></label>
  <label>Breakfast <input id="breakfast" type="checkbox"></label>
  <label>Password <input id="pw" type="password"></label>
  <button type="button" id="book" onclick="log([guest.value, room.value, breakfast.checked, pw.value,
    frames[0].document.querySelector('input').value].join('|'))">Book room</button>
  </form><iframe title="Wishes" srcdoc="<input aria-label='Wish'>"></iframe></main>`;

export const PASSWORD = 'tr0ub4dor&3';
export const EXPECTED_BOOKING = `Noor Vale|2|true|${PASSWORD}|Top floor`;

const FORM_XPATH = '/html[1]/body[1]/main[1]/form[1]';
const CALLS = [
  ['fill', `${FORM_XPATH}/label[1]/input[1]`, 'Noor Vale', 'Type Noor Vale into the guest field', 'Guest field'],
  ['selectOptionFromDropdown', `${FORM_XPATH}/label[2]/select[1]`, 'Double', 'Choose the room', 'Room menu'],
  ['click', `${FORM_XPATH}/label[3]/input[1]`, '', 'Tick breakfast', 'Breakfast checkbox'],
  ['fill', `${FORM_XPATH}/label[4]/input[1]`, PASSWORD, `Enter the password ${PASSWORD}`, 'Password field'],
  ['type', '/html[1]/body[1]/input[1]', 'Top floor', 'Type the wish', 'Wish field'],
  ['click', `${FORM_XPATH}/button[1]/text()[1]`, '', 'Book the room', 'Book room button'],
];
const isInFrame = (xpath: string) => !xpath.startsWith(FORM_XPATH);

export const buildCachedAction = (method: string, argument = '', overrides = {}) => ({
  actionType: 'actElement',
  method,
  arguments: argument ? [argument] : [],
  xpath: '/html[1]/body[1]/div[1]',
  frameIndex: 0,
  success: true,
  ...overrides,
});

export const buildGoToAction = (url: string) => ({
  actionType: 'goToUrl',
  arguments: [url],
  xpath: null,
  method: null,
  success: true,
});

function buildCachedActions(url: string) {
  const calls = CALLS.map(([method, xpath, argument, instruction]) =>
    buildCachedAction(method, argument, { xpath, instruction, frameIndex: Number(isInFrame(xpath)) }),
  );
  return [buildGoToAction(url), ...calls].map((action, stepIndex) => ({ ...action, stepIndex }));
}

const stagehandActions = CALLS.map(([method, xpath, argument, , description]) => ({
  selector: `xpath=${isInFrame(xpath) ? '/html[1]/body[1]/main[1]/iframe[1]' : ''}${xpath}`,
  description,
  method,
  arguments: argument ? [argument] : [],
}));

const buildStagehandAgentCache = (url: string) => ({
  version: 1,
  instruction: `Book a room, password ${PASSWORD}`,
  startUrl: url,
  configSignature: JSON.stringify({ v3Model: 'openai/small-model' }),
  steps: [
    { type: 'goto', url },
    { type: 'fillForm', observeResults: stagehandActions.slice(0, 2) },
    { type: 'screenshot' },
    ...stagehandActions.slice(2).map((action) => ({ type: 'act', actions: [action] })),
    { type: 'done' },
  ],
  result: { success: true },
});

export function buildRecorderFlow(url: string) {
  const buildTarget = (name: string, id: string) => ({
    target: 'main',
    selectors: [[`aria/${name}`], [`#${id}`], [`xpath///*[@id="${id}"]`], [`pierce/#${id}`]],
  });
  const click = { type: 'click', offsetX: 5, offsetY: 5 };
  return {
    title: 'Book a room',
    steps: [
      {
        type: 'setViewport',
        width: 900,
        height: 600,
        deviceScaleFactor: 1,
        isMobile: false,
        hasTouch: false,
        isLandscape: false,
      },
      { type: 'navigate', url, assertedEvents: [{ type: 'navigation', url, title: '' }] },
      { ...click, ...buildTarget('Guest', 'guest') },
      { type: 'change', value: 'N', ...buildTarget('Guest', 'guest') },
      { type: 'keyUp', key: 'n' },
      { type: 'change', value: 'Noor Vale', ...buildTarget('Guest', 'guest') },
      { type: 'change', value: '2', ...buildTarget('Room', 'room') },
      { ...click, ...buildTarget('Breakfast', 'breakfast') },
      { type: 'change', value: PASSWORD, ...buildTarget('Password', 'pw') },
      {
        type: 'change',
        value: 'Top floor',
        frame: [0],
        selectors: [['aria/Wish'], ['input'], ['xpath//html/body/input']],
      },
      { type: 'waitForElement', ...buildTarget('Guest', 'guest'), properties: { value: 'Noor Vale' } },
      { ...click, ...buildTarget('Book room', 'book') },
    ],
  };
}

export const IMPORT_FORMATS: Record<string, (url: string) => object> = {
  'action cache': (url) => ({ actions: buildCachedActions(url), finalState: { success: true, duration: 900 } }),
  HyperAgent: (url) => ({
    taskId: 'task',
    createdAt: '2027-01-01T00:00:00.000Z',
    steps: [...buildCachedActions(url), { stepIndex: 7, actionType: 'complete', arguments: [], success: true }],
  }),
  'Stagehand act': (url) => ({
    version: 1,
    instruction: 'Book a room',
    url,
    variableKeys: [],
    actions: stagehandActions,
  }),
  'Stagehand agent': buildStagehandAgentCache,
  'Stagehand transfer': (url) => ({ cacheKey: 'abc', entry: buildStagehandAgentCache(url) }),
  Recorder: buildRecorderFlow,
};
