import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import http from 'node:http';
import type { AddressInfo } from 'node:net';

type PageHandler =
  string | ((url: URL, response: http.ServerResponse) => string | undefined | Promise<string | undefined>);
export type Pages = string | Record<string, PageHandler>;
export interface SiteState {
  /** Set by the test to serve a changed page. */
  changed: boolean;
  /** The origin of the same server under a different host name. */
  crossSiteOrigin: string;
}

// The request is synchronous, so that the log is complete and ordered as soon as a run ends.
const PRELUDE = `<!doctype html><meta charset="utf-8"><script>
function log(entry) {
  const request = new XMLHttpRequest();
  request.open('GET', '/log?' + encodeURIComponent(entry), false);
  request.send();
}
</script>`;

/** Serves `pages` on loopback. Each page defines `log(entry)`, which appends to the site's event log. */
export async function serveSite(pages: (state: SiteState) => Pages) {
  const log: string[] = [];
  const state: SiteState = { changed: false, crossSiteOrigin: '' };
  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url ?? '/', 'http://site');
    response.setHeader('cache-control', 'no-store');
    if (url.pathname === '/log') {
      log.push(decodeURIComponent(url.search.slice(1)));
      return response.end();
    }
    if (url.pathname.startsWith('/node_modules/')) {
      response.setHeader('content-type', url.pathname.endsWith('.css') ? 'text/css' : 'text/javascript');
      return response.end(await readFile(`.${url.pathname}`).catch(() => ''));
    }
    const routes = pages(state);
    const handler = (typeof routes === 'string' ? { '/': routes } : routes)[url.pathname];
    if (handler === undefined) return response.writeHead(404).end();
    const html = typeof handler === 'string' ? handler : await handler(url, response);
    if (html === undefined) return;
    response.setHeader('content-type', 'text/html');
    response.end(PRELUDE + html);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  state.crossSiteOrigin = `http://localhost:${port}`;
  return {
    url: `http://127.0.0.1:${port}/`,
    state,
    log,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
