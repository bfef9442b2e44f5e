/** Creates a list renderer. Each entry is comma-separated cells; `*` marks the expected element. */
export const createListRenderer =
  (renderEntry: (cells: string[], marker: string) => string, wrapperTag = 'div') =>
  (...entries: string[]) =>
    `<${wrapperTag}>${entries.map((entry) => renderEntry(entry.replace('*', '').split(','), entry.includes('*') ? 'it' : '')).join('')}</${wrapperTag}>`;
export const renderTable = createListRenderer(
  (cells, marker) => `<tr><td>${cells.join('<td>')}<td><button ${marker}>Remove</button>`,
  'table',
);
export const renderBoxes = createListRenderer(
  ([name], marker) => `<div class="hit"><a href="#">${name}</a> <button ${marker}>Remove</button></div>`,
);
export const renderCards = createListRenderer(
  ([name, description], marker) =>
    `<article><h3>${name}</h3><p>${description}</p><button ${marker}>Book</button></article>`,
);
export const renderLinks = createListRenderer(
  ([name], marker) => `<li><a href="/p/${name?.replace(/\W/g, '')}" ${marker}>${name}</a>`,
  'ul',
);
export const renderOptions = createListRenderer(([name], marker) => `<li role="option" ${marker}>${name}`, 'ul');
export const renderSuggestions = createListRenderer(
  ([name], marker) => `<div class="suggestion" ${marker}>${name}</div>`,
);
export const renderButtons = createListRenderer(([name], marker) => `<button ${marker}>${name}</button>`);
export const renderSections = createListRenderer(
  ([name], marker) => `<section><h2>${name}</h2><button ${marker}>Edit</button></section>`,
);
export const renderFields = createListRenderer(
  ([label, name], marker) => `<p><label>${label} <input ${name ? `name="${name}"` : ''} ${marker}></label>`,
  'form',
);
export const renderCaptionedFields = createListRenderer(
  ([caption], marker) => `<tr><td>${caption}<td><input ${marker}>`,
  'table',
);
export const renderIconButtons = createListRenderer(
  ([name], marker) => `<button class="btn" ${marker}><i class="fa fa-${name}"></i></button>`,
);
export const renderSvgButtons = createListRenderer(
  ([pathData], marker) => `<button ${marker}><svg width="16" height="16"><path d="M0 0L${pathData}"/></svg></button>`,
);
export const renderFrames = createListRenderer(([src], marker) => `<iframe src="${src}" ${marker}></iframe>`);
export const renderBlankRows = createListRenderer(
  (_, marker) => `<tr><td><input aria-label="Item" ${marker}><td><input aria-label="Price">`,
  'table',
);
export const renderDefinitions = createListRenderer(
  ([caption, value], marker) => `<dt>${caption}<dd ${marker}>${value}`,
  'dl',
);
export const renderGrid = (...rows: string[]) =>
  createListRenderer(
    ([name, stock], marker) => `<tr><td>${name}<td ${marker}>${stock}<td>9`,
    'table',
  )(...rows).replace('<table>', '<table><tr><th>Part<th>Stock<th>Price');
export const wrapInLayout = (html: string) => `<main><div>${html}</div></main>`;
export const renderMainButton = (name: string, marker = 'it') =>
  `<h1>Project</h1><button id="main" class="primary" ${marker}>${name}</button>`;
export const renderDialog = (title: string, marker = 'it') =>
  `<div role="dialog"><h2>${title}</h2><button id="ok" ${marker}>OK</button></div>`;
