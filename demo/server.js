import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { createMembers, makeTransfer, STAFF } from './bank.js';
import * as pages from './pages.js';

/** The port that the sample capabilities were recorded on. */
export const DEMO_PORT = 4780;

const STYLE = readFileSync(new URL('style.css', import.meta.url));
/** The session of a browser that has no cookie. */
const ANONYMOUS_SESSION = 'visitor';

const buildRedirect = (location, headers) => ({ status: 303, headers: { location, ...headers } });
const toLocalPath = (path) => (/^\/(?![/\\])[!-~]*$/.test(path ?? '') ? path : '/members');

function handleSignIn(view, url, form) {
  const next = toLocalPath(form?.next ?? url.searchParams.get('next'));
  if (!form) return { body: pages.renderLoginPage(view, { next }) };
  if (form.username !== STAFF.username || form.password !== STAFF.password)
    return { status: 401, body: pages.renderLoginPage(view, { next, error: 'Incorrect username or password' }) };
  const session = randomUUID();
  view.state.sessions.add(session);
  return buildRedirect(next, { 'set-cookie': `harbor=${session}; Path=/; HttpOnly; SameSite=Lax; Max-Age=86400` });
}

function handleDemoSwitch(state, form) {
  if (form.switch === 'expire') state.sessions.clear();
  else if (form.switch === 'redesign' || form.switch === 'wrongMember') state[form.switch] = !state[form.switch];
  // Ending the session does not navigate, as with a real session timeout.
  return form.switch === 'expire' ? { status: 204 } : buildRedirect(toLocalPath(form.back));
}

function handleSearch(view, number) {
  if (number === undefined) return { body: pages.renderSearchPage(view, {}) };
  if (view.state.members.has(number)) return buildRedirect(`/members/${number}`);
  return { body: pages.renderSearchPage(view, { number, error: 'No member found' }) };
}

async function handleTransfer(view, member, form) {
  if (!form) return { body: pages.renderTransferPage(view, member, {}) };
  const result = makeTransfer(view.state, member, { amount: '', memo: '', ...form });
  if (result.error)
    return { status: 422, body: pages.renderTransferPage(view, member, { ...form, error: result.error }) };
  await view.state.onTransfer?.(result);
  return buildRedirect(`/transfers/${result.reference}`);
}

function routeSignedInRequest(view, url, form) {
  const { members, transfers, wrongMember } = view.state;
  const [, section, id, action] = url.pathname.split('/');
  if (!section) return buildRedirect('/members');
  if (section === 'members' && !id) return handleSearch(view, url.searchParams.get('number')?.trim());
  if (section === 'transfers' && !id) return { body: pages.renderLedgerPage(view) };
  const member = section === 'members' && members.get(id);
  if (member && action === 'transfer') return handleTransfer(view, member, form);
  if (member && !action) {
    const neighbour = members.get(String(Number(id) + 1)) ?? members.get(String(Number(id) - 1));
    return { body: pages.renderMemberPage(view, wrongMember ? neighbour : member) };
  }
  const transfer = section === 'transfers' && transfers.find(({ reference }) => reference === id);
  return transfer
    ? { body: pages.renderReceiptPage(view, transfer) }
    : { status: 404, body: pages.renderNotFoundPage(view) };
}

async function handleRequest(state, request) {
  const url = new URL(request.url, 'http://demo');
  if (url.pathname === '/style.css')
    return { body: STYLE, headers: { 'content-type': 'text/css', 'cache-control': 'max-age=600' } };
  const form = request.method === 'POST' ? Object.fromEntries(new URLSearchParams(await text(request))) : undefined;
  await state.onRequest?.(request.method, url.pathname);
  const session = /(?:^|; )harbor=([^;]+)/.exec(request.headers.cookie ?? '')?.[1];
  const view = {
    state,
    path: request.url,
    signedIn: state.sessions.has(session) || state.sessions.has(ANONYMOUS_SESSION),
  };
  if (url.pathname === '/demo' && form) return handleDemoSwitch(state, form);
  if (url.pathname === '/login') return handleSignIn({ ...view, signedIn: false }, url, form);
  if (url.pathname === '/logout' && form) {
    state.sessions.delete(session);
    state.sessions.delete(ANONYMOUS_SESSION);
    return buildRedirect('/login');
  }
  if (!view.signedIn) return buildRedirect(`/login?next=${encodeURIComponent(request.url)}`);
  return routeSignedInRequest(view, url, form);
}

/**
 * Starts the demo app on loopback, by default on a free port and with every browser already signed in.
 * Tests read and set `state`.
 */
export async function startDemo({ port = 0, signedIn = true } = {}) {
  const state = {
    members: createMembers(),
    /** `{ reference, member, from, to, cents, memo }`, oldest first. */
    transfers: [],
    sessions: new Set(signedIn ? [ANONYMOUS_SESSION] : []),
    /** Serves the same app with a different DOM structure. */
    redesign: false,
    /** Shows the next member's profile at each member's URL. */
    wrongMember: false,
    /** Awaited with the method and path, before the session is checked. */
    onRequest: undefined,
    /** Awaited after a transfer is committed and before the response is sent. */
    onTransfer: undefined,
  };
  const server = http.createServer(async (request, response) => {
    const buildErrorResponse = (error) => ({
      status: 500,
      body: error.message,
      headers: { 'content-type': 'text/plain' },
    });
    const { status = 200, headers, body } = await handleRequest(state, request).catch(buildErrorResponse);
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store', ...headers });
    response.end(body?.toString());
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    /** The origin, with no slash at the end. */
    url: `http://127.0.0.1:${server.address().port}`,
    state,
    expireLogin: () => state.sessions.clear(),
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
