import { text } from 'node:stream/consumers';
import { clickElement, getButton, pause, typeInto } from '../conformance/user-actions.ts';

/** Creates a page handler that appends each request's URL and body to `received`, and responds with `getBody()`. */
export const createWriteHandler =
  (received: string[], getBody: (requestBody: string) => unknown = () => ({ ok: true }), status = 200) =>
  async (url, response) => {
    const body = await text(response.req);
    received.push(`${url.pathname}${url.search} ${body}`);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(getBody(body)));
    return undefined;
  };

/** `sendScript` runs on submit, with the typed member number in `member`, or 10151 if `isMixedUp`. */
export const renderTransferForm = (sendScript: string, isMixedUp = false) => `
  <form id="form" method="post" action="/transfer"><input type="hidden" name="member">
    <label>Member <input id="memberField"></label> <label>Amount <input name="amount"></label> <button>Send</button>
  </form><script>
  const post = (url, body) => fetch(url, { method: 'POST', body: JSON.stringify(body) }).then((reply) => reply.json());
  form.onsubmit = (event) => {
    const member = (form.member.value = ${isMixedUp} ? '10151' : memberField.value);
    const amount = form.amount.value;
    ${sendScript && `event.preventDefault(); ${sendScript}`}
  };</script>`;

export const POST_TRANSFER = `post('/transfer', { transfer: { member: Number(member), amount } })`;

export async function sendTransfer(scope, waitMs = 200) {
  await typeInto(scope.getByLabel('Member'), '10064');
  await typeInto(scope.getByLabel('Amount'), '100');
  await clickElement(getButton(scope, 'Send'));
  await pause(waitMs);
}
