import { html } from './html.js';

const brand = html`<span class="brand">
  <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M12 2 5 15h7zM14 7v8h6zM3 17h18l-3 5H6z"/></svg>
  Harbor Credit Union
</span>`;

function renderDemoBar({ state, path }) {
  const renderToggle = (name, label) =>
    html`<button name="switch" value="${name}" role="switch" aria-checked="${String(state[name])}">${label}</button>`;
  return html`<form class="demo-bar" method="post" action="/demo" aria-label="Demo switches">
    <input type="hidden" name="back" value="${path}">
    <span><b>Rote demo</b> All data is made up. Change the app, then replay:</span>
    ${renderToggle('redesign', 'Redesign')}
    ${renderToggle('wrongMember', 'Mix up members')}
    <button name="switch" value="expire">End my session</button>
  </form>`;
}

function renderNavigation({ path, signedIn }) {
  const renderLink = (href, label) =>
    html`<a href="${href}" aria-current="${path.startsWith(href) ? 'page' : 'false'}">${label}</a>`;
  return (
    signedIn &&
    html`<nav aria-label="Main">${renderLink('/members', 'Members')}${renderLink('/transfers', 'Ledger')}</nav>
    <form method="post" action="/logout" class="leave"><button class="plain">Sign out</button></form>`
  );
}

/** The redesign keeps the app's text, and changes its structure, ids, classes and element order. */
export function renderLayout(view, title, content) {
  const { redesign } = view.state;
  const body = redesign
    ? html`<header class="top">${brand}${renderNavigation(view)}</header>
        <div class="canvas"><div class="column"><main><div class="stack">${content}</div></main></div></div>`
    : html`<div class="shell"><aside>${brand}${renderNavigation(view)}</aside><main>${content}</main></div>`;
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Harbor Credit Union</title>
  <link rel="icon" href="data:,">
  <link rel="stylesheet" href="/style.css">
</head>
<body class="${redesign ? 'fresh' : 'classic'}">${body}${renderDemoBar(view)}</body>
</html>`;
}

/** Renders a labelled control. `renderControl` receives the id, which the redesign changes. */
export function renderFormField({ state }, name, label, renderControl) {
  const id = state.redesign ? `ui-${name}-control` : name;
  return state.redesign
    ? html`<div class="form-row"><div><label for="${id}">${label}</label></div><div>${renderControl(id)}</div></div>`
    : html`<p class="field"><label for="${id}">${label}</label>${renderControl(id)}</p>`;
}

/** The redesign puts `secondaryButton` at the primary button's position. */
export function renderFormButtons({ state }, label, secondaryButton) {
  return state.redesign
    ? html`<div class="toolbar">${secondaryButton}<span><button class="cta">${label}</button></span></div>`
    : html`<p class="actions"><button class="primary">${label}</button>${secondaryButton}</p>`;
}
