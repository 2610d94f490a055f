import { groupBy } from "./group.js";

const betKey = ({ partner, session, round }) => `${partner} ${session} round ${round}`;

/** Transfer wallet: what the partner was told it paid in and took out, plus winnings, is each final balance. */
export async function auditChips({ api, partners, sessions }, { all, bets, sum }, expect) {
  const logged = groupBy(all("transferred"), ({ reference }) => reference);
  const told = new Map();
  for (const { name, request, status, body } of api.answers) {
    if (name !== "putTransfer" || status >= 500 || body.code === "request-conflict") continue;
    const times = logged.get(request.path.reference)?.length ?? 0;
    expect(times === (status < 300 ? 1 : 0), () => `${request.path.reference} got ${status}, and moved ${times} times`);
    if (status < 300) told.set(body.reference, body);
  }
  for (const { id } of sessions.filter(({ partner }) => partner === "transfer")) {
    const transfers = [...told.values()].filter(({ session }) => session === id);
    const own = bets.filter(({ partner, session }) => partner === "transfer" && session === id);
    const due =
      sum(transfers.map(({ type, amount }) => (type === "cash-out" ? -amount : amount))) +
      sum(own.map(({ staked, returned }) => returned - staked));
    const { body } = await api.call("getSession", { token: partners.transfer.token, path: { id } });
    const closings = api.answers.filter((answer) => answer.name === "closeSession" && answer.status === 200);
    const stated = closings.filter((each) => each.request.token === partners.transfer.token && each.body.id === id);
    for (const { status, balance } of [body, ...stated.map((answer) => answer.body)]) {
      expect(status === "closed" && balance === due, () => `${id} is ${status} with ${balance}, and is due ${due}`);
    }
  }
}

/** Seamless wallet: each stake ends settled once or returned once, and each call followed the write that owed it. */
export function auditWallet({ outside }, { all, bets, sum }, expect) {
  const decided = groupBy(bets, betKey);
  for (const [key, ways] of decided) expect(ways.length === 1, () => `${key} was decided ${ways.length} times`);

  const intents = new Map(all("placed").map((event) => [betKey({ ...event, ...event.debit }), event]));
  for (const call of outside.calls.filter(({ transactionId }) => transactionId)) {
    const owedBy = call.type === "debit" ? intents.get(betKey(call)) : decided.get(betKey(call))?.[0];
    expect(owedBy?.tick <= call.tick, () => `the ${call.type} of ${betKey(call)} was sent before its write`);
  }

  const ledger = groupBy(outside.ledger.entries, betKey);
  for (const key of intents.keys()) {
    const [bet, entries] = [decided.get(key)?.[0], (ledger.get(key) ?? []).filter(({ refused }) => !refused)];
    const calls = entries.map(({ type }) => type).join(" ");
    const moved = sum(entries.map((entry) => entry.moved));
    const sound =
      bet && bet.status !== "void"
        ? calls === "debit credit" && entries[0].tick <= bet.tick
        : bet && ["debit rollback", "rollback"].includes(calls);
    expect(
      sound && moved === bet.returned - bet.staked,
      () => `${key} is ${bet?.status} in our log, and the wallet moved ${moved} by "${calls}"`,
    );
  }
}
