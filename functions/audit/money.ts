// Checks that an entry's events account for all that changed in the table's money.
import { assert, present } from "../../shared/assert.ts";
import { firstDifference } from "../../shared/fairness/verify/mismatch.ts";
import { stakesOf, totalOf, totalStake } from "../../shared/rules/settle.ts";
import {
  type Entry,
  type Payment,
  type Seat,
  seatOf,
  settledBy,
  type TableState,
  type Terms,
  transactionId,
} from "../../shared/table/state.ts";

type Amounts = Record<string, number>;

function requireEqual(actual: Amounts, due: Amounts, what: string): void {
  const difference = firstDifference("", actual, due);
  const { field, actual: held = "absent", expected: given = "absent" } = difference ?? {};
  assert(!difference, `The ${what} ${field} is ${held}, but the log's events give ${given}.`);
}

const openStake = ({ wager }: Seat): number => (wager && wager.status !== "void" ? totalStake(wager.bets) : 0);

function holdings(state: TableState | undefined): Amounts {
  return Object.fromEntries((state?.seats ?? []).map((seat) => [seat.session, seat.balance + openStake(seat)]));
}

/** A transfer wallet's chips come from transfers and winnings alone, and a demo's from its first entry. */
function auditChips(before: TableState | undefined, { events, state }: Entry): void {
  const expected = holdings(before);
  const move = (session: string, amount: number): void => {
    expected[session] = present(expected[session], `The seat of ${session}`) + amount;
  };
  const restored = events.some((event) => event.type === "revealed" && event.reason === "restored");
  for (const event of events) {
    if (event.type === "joined") expected[event.session] = state.expiresAt ? (state.seats[0]?.funded ?? 0) : 0;
    if (event.type === "transferred") move(event.session, event.transfer === "cash-out" ? -event.amount : event.amount);
    if (event.type === "adjusted") {
      assert(restored, `Session ${event.session} was adjusted with no restore.`);
      move(event.session, event.amount);
    }
    for (const { session, bets, balance } of settledBy(event)) {
      move(session, totalOf(bets, "returned") - totalOf(bets, "stake"));
      // A transfer is not signed, but the next receipt is, and so it vouches for all the money before it.
      requireEqual({ [session]: balance }, { [session]: expected[session] as number }, "signed balance of session");
    }
    if (event.type === "left") {
      assert(expected[event.session] === event.balance, `Session ${event.session} left with the wrong balance.`);
      delete expected[event.session];
    }
  }
  requireEqual(holdings(state), expected, "money of session");
}

const labelOf = (payment: Pick<Payment, "wager" | "type" | "player">): string =>
  `${transactionId(payment)} of ${payment.player}`;

/** Each open debit, and each credit or rollback that is owed. */
function obligations(state: TableState | undefined): Amounts {
  const debits = (state?.seats ?? [])
    .filter(openStake)
    .map((seat) => [labelOf({ wager: String(seat.wager?.id), type: "debit", player: seat.player }), openStake(seat)]);
  return Object.fromEntries([...debits, ...(state?.owed ?? []).map((owed) => [labelOf(owed), owed.amount])]);
}

/** A seamless wallet's debit turns into one credit or one rollback, which stays until it is confirmed. */
function auditPayments(before: TableState | undefined, { events, state }: Entry): void {
  const [expected, actual] = [obligations(before), obligations(state)];
  const close = (label: string, amount: number): void => {
    assert(expected[label] === amount, `No payment ${label} for ${amount} is open.`);
    delete expected[label];
  };
  const endDebit = (session: string, staked: number, type: "credit" | "rollback", amount: number): string => {
    const seat = present(before && seatOf(before, session), `The seat of ${session}`);
    const of = { wager: present(seat.wager?.id, `The debit of ${session}`), player: seat.player };
    close(labelOf({ ...of, type: "debit" }), staked);
    expected[labelOf({ ...of, type })] = amount;
    return labelOf({ ...of, type });
  };
  for (const event of events) {
    if (event.type === "placed") expected[labelOf(event.debit)] = event.debit.amount;
    if (event.type === "confirmed") for (const payment of event.payments) close(labelOf(payment), payment.amount);
    for (const { session, bets } of settledBy(event)) {
      endDebit(session, totalOf(bets, "stake"), "credit", totalOf(bets, "returned"));
    }
    if (event.type === "voided" && event.wager) {
      const staked = totalStake(event.wager.bets);
      const label = endDebit(event.wager.session, staked, "rollback", staked);
      // After a restore, ops and the partner may agree that this debit was already settled.
      if (event.reason === "restored" && !(label in actual)) close(label, staked);
    }
  }
  requireEqual(actual, expected, "payment");
}

export function auditMoney({ wallet }: Terms, before: TableState | undefined, entry: Entry): void {
  for (const { session, bets } of entry.events.flatMap(settledBy)) {
    const placed = before && seatOf(before, session)?.wager?.bets;
    assert(!placed || !firstDifference("", stakesOf(bets), placed), `Session ${session} was settled on other bets.`);
  }
  if (wallet === "transfer") auditChips(before, entry);
  else auditPayments(before, entry);
}
