/** The site on which release 0.1 produced the checkpoints, the paused database and the progress file in `fixtures/stored`. */
import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { serveSite } from './site.ts';

/** The origin that the fixtures hold in place of the test server's. */
export const FIXTURE_ORIGIN = 'http://bank.test';

/** A transfer has two commits: the payment, then the email with its receipt. `commits` lists those received. */
export async function serveTransfers() {
  const commits: string[] = [];
  const state = {
    reference: 'REF-1042',
    /** The Continue button is at another XPath, so a run has to heal its target. */
    isRedesigned: false,
    hasEmailButton: true,
    isSettled: true,
    /** Awaited after a payment is committed and before its response is sent. */
    onPayment: async (_payee: string) => {},
  };
  const site = await serveSite(() => ({
    '/': `<title>Transfers</title><h1>New transfer</h1><p>Reference: <b id="reference">${state.reference}</b></p>
      <form action="/details"><label>Payee <input name="payee"></label>
      ${state.isRedesigned ? '<div><button>Continue</button></div>' : '<button>Continue</button>'}</form>`,
    '/details': ({ searchParams }) => `<h1>Transfer to ${searchParams.get('payee')}</h1>
      <form method="post" onsubmit="action = '/pay' + location.search + '&' + new URLSearchParams(new FormData(this))">
      <label>Amount <input name="amount"></label> <label>Memo <input name="memo"></label> <button>Pay</button></form>`,
    async '/pay'({ searchParams }, response) {
      const payee = searchParams.get('payee') ?? '';
      commits.push(`pay ${[...searchParams.values()].join(' ')}`);
      await state.onPayment(payee);
      return void response.writeHead(303, { location: `/receipt?payee=${payee}` }).end();
    },
    '/receipt': ({ search }) => `<h1>Receipt</h1><p role="status">Payment sent</p>
      ${state.hasEmailButton ? `<form method="post" action="/email${search}"><button>Email receipt</button></form>` : ''}`,
    '/restore': ({ searchParams }, response) =>
      void response.writeHead(303, { location: searchParams.get('path') ?? '/' }).end(),
    '/email'({ searchParams }, response) {
      commits.push(`email ${searchParams.get('payee')}`);
      return void response.writeHead(303, { location: '/done' }).end();
    },
    '/done': () => `<h1>Summary</h1><p>Transfer ${state.isSettled ? 'settled' : 'queued'}</p>`,
  }));
  const { origin } = new URL(site.url);

  return {
    url: site.url,
    close: site.close,
    commits,
    state,

    /** Returns the text of a file in `fixtures/stored`, with this server's origin. */
    readFixture: async (name: string) =>
      (await readFile(`tests/fixtures/stored/${name}`, 'utf8')).replaceAll(FIXTURE_ORIGIN, origin),

    /** Restores the page that a stopped run left, without a commit. `fields` are values by label. */
    async restorePage(page: Page, path: string, fields: Record<string, string> = {}) {
      // A receipt is reached through a redirect, as after the payment. One that is opened directly is an old one.
      await page.goto(origin + (path.startsWith('/receipt') ? `/restore?path=${encodeURIComponent(path)}` : path));
      for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
    },
  };
}
