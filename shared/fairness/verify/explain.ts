// A verdict in plain words. Each remark has a stable code, by which a page translates it.

import type { Payload, PayloadOf, VoidReason } from "../../contract/records.ts";
import { dealingOf } from "../../contract/records.ts";
import { type Currency, formatMoney } from "../../rules/money.ts";
import { betEntries, type Stakes } from "../../rules/settle.ts";
import { isUntimely, type Status } from "./findings.ts";
import { ifAlike, nameOf, printable, show } from "./mismatch.ts";
import type { Failed, Failure, Reading, Signer } from "./verdict.ts";

/** A bet that these records do not deal. `time` is the house's word. */
interface Undealt {
  round: number;
  time: string;
  bets?: Stakes;
  currency: Currency;
}

type Check =
  | { code: "cards-replayed"; from: "seed" | "beacon" | "seal" }
  | { code: "held-matched"; all: boolean; count: number }
  | ({ code: "bet-voided"; reason: VoidReason } & Undealt)
  | ({ code: "bet-accepted"; dueAt?: string } & Undealt)
  | { code: "fields-unchecked"; names: string[] }
  | { code: "key-committed" | "seal-opened" | "beacon-valid" | "paid" | "accepted-in-time" | "seed-revealed" }
  | { code: "full-shoe" | "remaining-unproved" | "not-held" | "held-unvouched" | "not-timed" | `signer-${Signer}` };

export type Remark = (Check & { status: Status; text: string }) | Reading["findings"][number];

const SIGNERS: Record<Signer, string> = {
  trusted: "Every record is signed by the service's published key.",
  embedded: "The signatures match a key that came in the same file, which does not show who signed.",
  unchecked: "The signatures were not checked, as no keys were given.",
};
const ENTROPY = { seed: "the player's seed", beacon: "the beacon", seal: "the player's sealed seed with the nonce" };
const VOIDED: Record<VoidReason, string> = {
  refused: "the wallet refused the stake",
  timeout: "the wallet did not answer in time",
  unclear: "the wallet's answer was unclear",
  late: "the wallet confirmed the stake too late",
  ops: "its operators called the round off",
  restored: "the table was restored from a backup",
};

export function dealtRounds({ records }: Reading): number[] {
  return [...new Set(records.filter((payload) => "winner" in payload).map(({ round }) => round))];
}

/** At an open table the seed comes with the bet. */
export function houseKnewFirst({ records }: Reading): boolean {
  return records.some((payload) => "seat" in payload && dealingOf(payload) === "open");
}

function standing(verdict: Reading): string {
  const [rounds, proved] = [dealtRounds(verdict), verdict.provedRounds.length];
  if (verdict.signer !== "trusted") return "It adds up, but with no keys nothing shows that the house signed it.";
  if (rounds.length === 0) return "The records are consistent.";
  if (proved > 0 && proved < rounds.length)
    return `${proved} of ${rounds.length} rounds ${proved === 1 ? "is" : "are"} proved, and the rest are consistent.`;
  const subject = rounds.length === 1 ? `Round ${rounds[0]} is` : `All ${rounds.length} rounds are`;
  return `${subject} ${proved > 0 ? "proved" : "consistent"}.`;
}

/** What a reader must not miss, though they read no more. */
export function headline(verdict: Reading): string {
  const knewFirst = "The table deals open, so the house knew each result before it took the bet.";
  const warnings = remarksOn(verdict)
    .filter(({ status }) => status === "warning")
    .map(({ text }) => `Warning: ${text}`);
  return [standing(verdict), ...(houseKnewFirst(verdict) ? [knewFirst] : []), ...warnings].join(" ");
}

/** Whose the two values of a failure are: a record that the house signed, the player's copy, or what the rules give. */
export function sidesOf({ code }: Failure): { actual: "record" | "copy"; expected: "record" | "copy" | "rules" } {
  if (code === "copy") return { actual: "copy", expected: "record" };
  if (code === "held") return { actual: "record", expected: "copy" };
  return { actual: code === "signature" ? "copy" : "record", expected: "rules" };
}

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function thingAt(field: string): string {
  const [first = "", second, third] = field.split(".");
  if (first === "player" || first === "banker")
    return third ? `${capital(first)}'s card ${Number(third) + 1}` : `${capital(first)}'s ${second ?? "hand"}`;
  if (first === "steps" && second) return `the dealer's call ${Number(second) + 1}`;
  if (first === "burned" && second) return `burned card ${Number(second) + 1}`;
  if (first === "bets" && second) return `the ${third === "returned" ? "return" : (third ?? "stake")} on ${second}`;
  return field;
}

function describeFault(failure: Failure): string {
  const { code, record, round, shoe, field, currency, message } = failure;
  const isNamed = failure.type || record;
  const place = round ? `The file of round ${round}` : `The file${shoe ? ` of shoe ${shoe}` : ""}`;
  const subject = isNamed ? capital(nameOf(failure)) : place;
  if (field === "kid")
    return `${subject} cannot be checked. ${message} If the service has changed its keys since you saved them, fetch them again. Otherwise it did not sign this.`;

  const [actual = "", expected = ""] = [failure.actual, failure.expected].map((value) =>
    currency && Number.isSafeInteger(value) ? formatMoney(value as number, currency) : show(value),
  );
  if ((code === "copy" || code === "held") && "actual" in failure) {
    const [signed, copy] = code === "copy" ? [expected, actual] : [actual, expected];
    const other = code === "copy" ? "its signed records" : "your copy of the bet";
    return `${subject} differs from ${other}. For ${thingAt(field)} the house's record has ${signed}, and your copy has ${copy}.${ifAlike(signed, copy)}`;
  }
  const detail = message.replace(`For ${field} `, () => `For ${thingAt(field)} `);
  if (code === "signature") return `${subject} is not as the house signed it. ${detail}`;
  return `${subject} ${code === "sequence" || code === "held" ? "does not fit" : "is wrong"}. ${detail}`;
}

function describeBlame({ signer, failure: { code, field, message, proof } }: Failed): string {
  const signed = proof?.message.endsWith(message) ? "The house signed it." : proof?.message;
  if (proof?.revokedAt)
    return `${signed} But its key was revoked on ${proof.revokedAt}, so someone else may have signed.`;
  if (signed) return signed;
  if (field === "kid") return "";
  if (signer !== "trusted") return "With no keys, this says nothing of the house.";
  if (code === "held") return "No signature covers your copy, so only you can know that it is true.";
  return "An edit could cause this too, so the file alone does not show that the house did wrong.";
}

export function describeFailure(verdict: Failed): string {
  const { failure } = verdict;
  if (failure.code === "no-keys") return failure.message;
  // A schema's complaint has no full stop.
  const fault = printable(describeFault(failure)).replace(/\.?$/, ".");
  return `${fault} ${describeBlame(verdict)}`.trim();
}

/** Each void, and each acceptance whose result is not among the records. */
function undealtIn(records: Payload[]): PayloadOf<"void" | "accepted">[] {
  const ended = (round: number): boolean =>
    records.some((one) => one.round === round && ("balance" in one || one.type === "void"));
  const hasSeatVoid = (round: number): boolean =>
    records.some((one) => one.round === round && one.type === "void" && one.seat);
  return records.filter(
    (one): one is PayloadOf<"void" | "accepted"> =>
      (one.type === "void" && (!!one.seat || !hasSeatVoid(one.round))) ||
      (one.type === "accepted" && !ended(one.round)),
  );
}

function aboutUndealt(payload: PayloadOf<"void" | "accepted">): Remark {
  const { round, time, bets, currency } = payload;
  const stakes = betEntries(bets ?? {}).map(([name, stake]) => `${formatMoney(stake, currency)} on ${name}`);
  const bet = bets ? `The bet on round ${round} (${stakes.join(", ")})` : `Round ${round}`;
  const common = { round, time, bets, currency, status: "open" } as const;
  if (payload.type === "void") {
    const { reason } = payload;
    const money = reason === "refused" ? "No stake was taken." : "Any stake that was taken must be given back.";
    const text = `${bet} was voided at ${time}. The house says that ${VOIDED[reason]}. ${money}`;
    return { ...common, code: "bet-voided", reason, text };
  }
  const dueAt = payload.betting?.beaconDueAt;
  const wait = dueAt ? ` It could be dealt from ${dueAt}.` : "";
  const text = `${bet} was accepted at ${time}, and its stake was taken. No record here settles it.${wait}`;
  return { ...common, code: "bet-accepted", dueAt, text };
}

export function remarksOn(verdict: Reading): Remark[] {
  const { records, level, fromFullShoe, signer, findings, provedRounds, provedIfOwn, unchecked } = verdict;
  const has = (...types: string[]): boolean => records.some(({ type }) => types.includes(type));
  const dealt = has("receipt", "deal");
  const sealed = records.some((payload) => payload.type !== "reveal" && dealingOf(payload) === "sealed");
  const outside = verdict.beacon ? "beacon" : "seed";
  const from = sealed ? "seal" : outside;
  const all = level === "proved";
  const count = provedRounds.length;
  const unheld = records.filter(({ type }) => type === "receipt").length > count + provedIfOwn.length;
  const passed = (check: Check, text: string): Remark => ({ ...check, status: "passed", text });
  const open = (check: Check, text: string): Remark => ({ ...check, status: "open", text });
  const remarks: (Remark | false)[] = [
    ...undealtIn(records).map(aboutUndealt),
    (dealt || (sealed && has("accepted"))) &&
      passed({ code: "key-committed" }, "The house's key matches its commitment."),
    dealt && sealed && passed({ code: "seal-opened" }, "The player's seed matches the hash in the sealed bet."),
    dealt &&
      passed(
        { code: "cards-replayed", from },
        `The cards follow from that key and ${ENTROPY[from]}, and were dealt by the rules.`,
      ),
    dealt &&
      from === "beacon" &&
      passed({ code: "beacon-valid" }, "The beacon's signature is valid, and it is the beacon that the round names."),
    has("receipt") &&
      passed(
        { code: "paid" },
        "Each return follows the pay table. Your account at the casino shows whether it has arrived.",
      ),
    has("accepted") &&
      !findings.some(isUntimely) &&
      passed({ code: "accepted-in-time" }, "The house dated each acceptance before its beacon was due."),
    dealt &&
      fromFullShoe &&
      passed({ code: "full-shoe" }, "The cards left in the shoe follow from a full shoe and the coups before."),
    dealt &&
      !fromFullShoe &&
      open(
        { code: "remaining-unproved" },
        "The cards left in the shoe are the house's word. The shoe's transcript would show them.",
      ),
    has("reveal") && passed({ code: "seed-revealed" }, "The revealed seed leads to the shoe's keys."),
    count > 0 &&
      passed(
        { code: "held-matched", all, count },
        `${all ? "Every bet" : `Of the bets, ${count}`} matched the offer and request that the player held before the answer.`,
      ),
    provedIfOwn.length > 0 &&
      open(
        { code: "held-unvouched" },
        "The file has a copy of the bet, which matches. That is proof only if your own device wrote the file, since the house could have added it.",
      ),
    unheld &&
      open(
        { code: "not-held" },
        "Only the offer and request that the player held can show that the commitment came before the bet.",
      ),
    unheld &&
      from === "beacon" &&
      open(
        { code: "not-timed" },
        "That the bet was accepted before its beacon came out is the house's word. Only the player's own clock can show it.",
      ),
    unchecked.length > 0 && {
      code: "fields-unchecked",
      names: unchecked,
      status: "warning",
      text: printable(`No signature covers these fields, so they may be false: ${unchecked.join(", ")}.`),
    },
    (signer === "trusted" ? passed : open)({ code: `signer-${signer}` }, SIGNERS[signer]),
  ];
  return [...remarks.filter((remark) => remark !== false), ...findings];
}
