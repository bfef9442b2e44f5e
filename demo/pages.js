import { ACCOUNTS, FIRST_MEMBER, formatMoney, MEMBER_COUNT, STAFF } from './bank.js';
import { html } from './html.js';
import { renderFormButtons, renderFormField, renderLayout } from './layout.js';

const renderAlert = (error) => error && html`<p class="error" role="alert">${error}</p>`;
const renderDefinitionList = (pairs) =>
  html`<dl>${pairs.map(([term, value]) => html`<div><dt>${term}</dt><dd>${value}</dd></div>`)}</dl>`;

function renderTextField(view, name, label, value, attributes) {
  return renderFormField(
    view,
    name,
    label,
    (id) => html`<input id="${id}" name="${name}" value="${value}" ${attributes}>`,
  );
}

function renderTransferTable(transfers) {
  if (!transfers.length) return html`<p class="hint">Nothing yet.</p>`;
  const rows = transfers
    .slice(-250)
    .reverse()
    .map(
      ({ reference, member, from, to, cents, memo }) => html`<tr>
      <td><a href="/transfers/${reference}">${reference}</a></td><td>${member}</td><td>${from} to ${to}</td>
      <td>${memo}</td><td class="figure">${formatMoney(cents)}</td></tr>`,
    );
  return html`<table>
    <thead><tr><th>Reference</th><th>Member</th><th>Accounts</th><th>Memo</th><th class="figure">Amount</th></tr></thead>
    <tbody>${rows}</tbody></table>`;
}

export const renderLoginPage = (view, { next, error }) =>
  renderLayout(
    view,
    'Sign in',
    html`<h1>Sign in</h1>
    <form class="card narrow" method="post" action="/login">
      <input type="hidden" name="next" value="${next}">
      ${renderTextField(view, 'username', 'Username', '', html`autocomplete="username" required`)}
      ${renderTextField(view, 'password', 'Password', '', html`type="password" autocomplete="current-password" required`)}
      ${renderFormButtons(view, 'Sign in')}${renderAlert(error)}
    </form>
    <p class="hint">This is a demo with made-up data, so its login is public. Sign in as
      <code>${STAFF.username}</code> with the password <code>${STAFF.password}</code>.</p>`,
  );

export const renderSearchPage = (view, { number, error }) =>
  renderLayout(
    view,
    'Members',
    html`<h1>Find a member</h1>
    <form class="card narrow" action="/members">
      ${renderTextField(view, 'number', 'Member number', number, html`autocomplete="off" required`)}
      ${renderFormButtons(view, 'Search', html`<button type="reset">Clear</button>`)}${renderAlert(error)}
    </form>
    <p class="hint">Members are numbered from ${FIRST_MEMBER} to ${FIRST_MEMBER + MEMBER_COUNT - 1}.</p>`,
  );

export function renderMemberPage(view, member) {
  const details = html`<section class="card"><h2>Details</h2>${renderDefinitionList([
    ['Member number', member.number],
    ['Name', member.name],
    ['Branch', member.town],
    ['Joined', member.since],
  ])}</section>`;
  const balances = html`<section class="card balances"><h2>Accounts</h2>
    ${renderDefinitionList(ACCOUNTS.map((account) => [`${account} balance`, formatMoney(member.balances[account])]))}
    <a class="button primary" href="/members/${member.number}/transfer">New transfer</a></section>`;
  return renderLayout(
    view,
    member.name,
    html`<h1>Member profile</h1>
    <div class="pair">${view.state.redesign ? [balances, details] : [details, balances]}</div>
    <section class="card"><h2>Recent activity</h2>
      ${renderTransferTable(view.state.transfers.filter((transfer) => transfer.member === member.number))}</section>`,
  );
}

export function renderTransferPage(view, member, { from, amount, memo, error }) {
  const options = ACCOUNTS.map((account) => html`<option ${account === from && 'selected'}>${account}</option>`);
  return renderLayout(
    view,
    'New transfer',
    html`<h1>Transfer between accounts</h1>
    <form class="card narrow" method="post">
      ${renderDefinitionList([
        ['Member number', member.number],
        ['Name', member.name],
      ])}
      ${renderFormField(view, 'from', 'From account', (id) => html`<select id="${id}" name="from"><option value="">Choose…</option>${options}</select>`)}
      ${renderTextField(view, 'amount', 'Amount', amount, html`type="number" min="0.01" step="0.01" required`)}
      ${renderTextField(view, 'memo', 'Memo', memo, html`autocomplete="off" maxlength="200"`)}
      ${renderFormButtons(view, 'Send transfer', html`<a class="button" href="/members/${member.number}">Cancel</a>`)}${renderAlert(error)}
    </form>`,
  );
}

export const renderReceiptPage = (view, transfer) =>
  renderLayout(
    view,
    'Receipt',
    html`<h1>Receipt</h1>
    <section class="card narrow"><p class="success" role="status">Transfer complete</p>
      ${renderDefinitionList([
        ['Reference', transfer.reference],
        ['Member number', transfer.member],
        ['Accounts', `${transfer.from} to ${transfer.to}`],
        ['Amount', formatMoney(transfer.cents)],
        ['Memo', transfer.memo || 'None'],
      ])}
      <a class="button" href="/members/${transfer.member}">Back to the member</a></section>`,
  );

export const renderLedgerPage = (view) =>
  renderLayout(
    view,
    'Ledger',
    html`<h1>Ledger</h1><section class="card">${renderTransferTable(view.state.transfers)}</section>`,
  );

export const renderNotFoundPage = (view) =>
  renderLayout(view, 'Not found', html`<h1>Page not found</h1><p><a href="/members">Find a member</a></p>`);
