// The credit union's data model. All names and amounts are fictional.

const FIRST_NAMES =
  'Ada Bruno Chiara Dev Elena Farid Greta Hiro Imani Jonas Keira Luis Mei Noor Oskar Priya Quinn'.split(' ');
const LAST_NAMES = 'Alder Brook Castell Dunmore Ellery Fairfax Garrow Holt Ives Juniper Kestrel Linden Marsh'.split(
  ' ',
);
const TOWNS = ['Port Alder', 'Millbrook', 'Eastmere', 'Larch Hill', 'Saltmarsh'];

export const FIRST_MEMBER = 10001;
export const MEMBER_COUNT = 220;
export const ACCOUNTS = ['Checking', 'Savings'];
export const STAFF = { username: 'teller', password: 'harbor-demo' };

export const formatMoney = (cents) => (cents / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD' });

/** Members by number. Balances are in cents, and each account starts with at least $500. */
export function createMembers() {
  return new Map(
    Array.from({ length: MEMBER_COUNT }, (_, index) => {
      const number = String(FIRST_MEMBER + index);
      const member = {
        number,
        name: `${FIRST_NAMES[index % FIRST_NAMES.length]} ${LAST_NAMES[index % LAST_NAMES.length]}`,
        town: TOWNS[index % TOWNS.length],
        since: 1998 + ((index * 7) % 26),
        balances: {
          Checking: 50_000 + (((index + 3) * 48_271) % 400_000),
          Savings: 50_000 + (((index + 5) * 169_807) % 2_500_000),
        },
      };
      return [number, member];
    }),
  );
}

/** Moves money from one of a member's accounts to the other. Returns the transfer, or `{ error }`. */
export function makeTransfer(state, member, { from, amount, memo }) {
  if (!ACCOUNTS.includes(from)) return { error: 'Choose the account to transfer from.' };
  const amountText = amount.trim().replace(/^\$|,(?=\d{3}(\D|$))/g, '');
  const cents = /^\d{1,9}(\.\d{1,2})?$/.test(amountText) ? Math.round(Number(amountText) * 100) : 0;
  if (!cents) return { error: 'Invalid amount. Enter dollars and cents, such as 25.00.' };
  if (cents > member.balances[from]) return { error: 'Insufficient funds' };
  const to = ACCOUNTS.find((account) => account !== from);
  member.balances[from] -= cents;
  member.balances[to] += cents;
  const transfer = { reference: `T-${7001 + state.transfers.length}`, member: member.number, from, to, cents, memo };
  state.transfers.push(transfer);
  return transfer;
}
