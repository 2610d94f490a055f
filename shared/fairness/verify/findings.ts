// What a player should know about records that passed every check. Codes are stable, so that a page can translate.
import { type Currency, formatMoney } from "../../rules/money.ts";
import { printable } from "./mismatch.ts";
import { Untimely } from "./notes.ts";

/** `open` is a question that this evidence cannot answer. */
export type Status = "passed" | "open" | "warning";

/** Amounts are in the currency's minor unit. */
interface Bet {
  round: number;
  staked: number;
}
export interface UndealtBet extends Bet {
  /** Known once the coup's key and entropy are out. */
  wouldHaveReturned?: number | undefined;
}

export type Fact =
  | ({ code: "voided" | "other-seed" } & UndealtBet)
  | ({ code: "unanswered"; refusal: string; informed: boolean; playedOn: boolean } & UndealtBet)
  | ({ code: "other-round"; returned: number } & Bet)
  | { code: "own-words"; round: number; words: string }
  | ({ code: "forfeited" | "false-lock" } & Bet)
  | ({ code: "owed"; returned: number; by: "seed" | "beacon" } & Bet)
  | ({ code: "unsettled"; beaconRound: number; dueAt: string } & Bet)
  | { code: Untimely; round: number }
  | { code: "unasked-reveal" | "shoe-unfinished" | "shoe-empty"; shoe: number }
  | { code: "new-key"; kid: string; round?: number | undefined }
  | { code: "revoked-key"; kid: string; revokedAt: string }
  | { code: "other-terms"; game: string; terms: string[] }
  | { code: "funded"; round: number; change: number }
  | { code: "stand-in-beacon" | "repeated-seed" | "restored" };

export type Finding = Fact & { status: Status; text: string };

export function isUntimely(fact: Fact): fact is Fact & { code: Untimely; round: number } {
  return (Untimely.options as string[]).includes(fact.code);
}

const OPEN: Fact["code"][] = ["owed", "unsettled", "device-away", "shoe-unfinished", "shoe-empty", "funded"];

function statusOf(fact: Fact): Status {
  if (fact.code === "own-words") return "passed";
  // Most refusals are honest, but one made when the house could know the result looks just like a dodge.
  if (fact.code === "unanswered") return fact.informed ? "warning" : "open";
  return OPEN.includes(fact.code) ? "open" : "warning";
}

function textOf(fact: Fact, money: (units: number) => string): string {
  const bet = "staked" in fact ? `A bet of ${money(fact.staked)} on round ${fact.round}` : "";
  const { wouldHaveReturned } = fact as Partial<UndealtBet>;
  const worth = wouldHaveReturned === undefined ? "" : ` It would have returned ${money(wouldHaveReturned)}.`;
  switch (fact.code) {
    case "voided":
      return `${bet} was voided.${worth}`;
    case "unanswered":
      return `${bet} was not dealt (${fact.refusal}).${fact.informed ? " The house could know its result by then." : ""}${worth}`;
    case "other-round":
      return `${bet} did not come from this device. It returned ${money(fact.returned)}.`;
    case "own-words":
      return `The seed of round ${fact.round} was made from random bytes and the words ${JSON.stringify(fact.words)}.`;
    case "other-seed":
      return `${bet} was refused.${worth} The round was played with a seed that this device never sent, by the house or by another device.`;
    case "forfeited":
      return `${bet} was forfeited, since its lock did not hold its seed.`;
    case "false-lock":
      return `${bet} has a lock that does not hold its seed, so the house may keep the stake.`;
    case "owed":
      return `${bet} was accepted, and nothing here settles it. Unless it was settled since, the house owes ${money(fact.returned)} for it${fact.by === "seed" ? ", provided that its lock opens" : ""}.`;
    case "unsettled":
      return `${bet} was accepted, and nothing here settles it. Its seed, or beacon ${fact.beaconRound} from ${fact.dueAt}, shows what it returns.`;
    case "late-acceptance":
      return `The acceptance for round ${fact.round} did not reach this device before the beacon was due. The house could have known the cards first.`;
    case "clocks-differ":
      return `The timing of round ${fact.round} could not be checked, since this device's clock and the service's disagree.`;
    case "device-away":
      return `The timing of round ${fact.round} could not be checked, since this device was away until its lock was due.`;
    case "unasked-reveal":
      return `Shoe ${fact.shoe} was ended early, but this device never asked for that.`;
    case "shoe-unfinished":
      return `Shoe ${fact.shoe} is unfinished: its seed is not here, and later rounds may be missing.`;
    case "shoe-empty":
      return `Shoe ${fact.shoe} has no dealt round, so no cards were checked.`;
    case "new-key":
      return `Signing key ${fact.kid} first appeared during this session. Ask the operator whether it changed its keys.`;
    case "revoked-key":
      return `Key ${fact.kid} was revoked on ${fact.revokedAt}. Someone else may be able to sign with it.`;
    case "other-terms":
      return `The game is called ${fact.game}, but differs from the standard one in ${fact.terms.join(", ")}.`;
    case "funded":
      return `By the house's figures, the balance ${fact.change > 0 ? "rose" : "fell"} by ${money(Math.abs(fact.change))} before round ${fact.round}, apart from any bet.`;
    case "stand-in-beacon":
      return "The beacon is not the public drand quicknet. Whoever runs it could know the cards in advance.";
    case "repeated-seed":
      return "A client seed was used for more than one coup. A house that can guess your seed can pick a shoe to suit it.";
    case "restored":
      return "The table was restored from a backup. Rounds played after that backup are missing here.";
  }
}

export function findingOf(fact: Fact, currency: Currency | undefined): Finding {
  const money = (units: number): string => (currency ? formatMoney(units, currency) : `${units}`);
  return { ...fact, status: statusOf(fact), text: printable(textOf(fact, money)) };
}
