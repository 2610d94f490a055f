// Decides whether a file shows that the house did wrong. Anyone can drop, repeat, reorder or mix true records, so their
// order in the file counts for nothing here. Each record states facts about its table, and an honest house never states
// two values for one fact.

import type { Payload, Signed } from "../../contract/records.ts";
import { dealingOf } from "../../contract/records.ts";
import { totalOf } from "../../rules/settle.ts";
import type { Drawn } from "../draw.ts";
import { firstDifference, Mismatch, nameOf } from "./mismatch.ts";
import type { Reader } from "./reader.ts";
import { bettingIn, isByOps, stakesIn, termsIn } from "./sequence.ts";
import type { Proof } from "./verdict.ts";

/** What a record says of one thing. `commitment` is that of the coup where it holds, if not the record's own. */
type Statement = [about: string, fields: object, commitment?: string];

/** Version 1 names no partner, so two tables can share an id. There only a commitment ties two records together. */
function tableOf({ issuer, partner, table }: Payload, commitment: string): string {
  return issuer ? `${issuer} ${partner} ${table}` : `${commitment} ${table}`;
}

function aboutCoup(shoe: number, coup: number, commitment: string, remaining?: string): Statement[] {
  return [
    [`coup ${shoe} ${coup}`, { commitment, ...(remaining && { remaining }) }, commitment],
    [`commitment ${commitment}`, { shoe, coup }, commitment],
  ];
}

function aboutShoe(payload: Payload, drawn: Drawn | undefined): Statement[] {
  const { shoe, round, commitment } = payload;
  if (payload.type === "reveal") {
    const { coups, reason, nextCommitment } = payload;
    return [
      [`end ${shoe}`, { coups, round, reason, nextCommitment }],
      [`deal ${shoe} ${coups}`, { last: reason === "cut-card" }],
      ["terms", reason === "player" ? { chain: undefined } : {}],
      ...aboutCoup(shoe, coups + 1, commitment),
      ...(nextCommitment ? aboutCoup(shoe + 1, 1, nextCommitment) : []),
    ];
  }
  const { coup } = payload;
  const said: Statement[] = [["terms", termsIn(payload)], ...aboutCoup(shoe, coup, commitment, payload.remaining)];
  const betting = bettingIn(payload);
  if (payload.type !== "offer") said.push([`round ${round}`, { shoe, coup, ...(betting && { betting }) }]);
  if (payload.type === "forfeit") said.push([`end ${shoe}`, { reason: "forfeit" }]);
  if (!("winner" in payload)) return said;
  const { key, entropy, last } = payload;
  said.push([`deal ${shoe} ${coup}`, { round, entropy }], [`deal ${shoe} ${coup}`, { last }, key]);
  if (last) return [...said, [`end ${shoe}`, { coups: coup, reason: "cut-card" }, key]];
  return [...said, ...aboutCoup(shoe, coup + 1, key, drawn?.after)];
}

function aboutBet(payload: Payload): Statement[] {
  if (!("seat" in payload)) return [];
  const { round, seat, type, seal } = payload;
  // A player whose stake the wallet refused may leave a shared table, and another may bet from that seat in that round.
  if (dealingOf(payload) === "shared" && payload.type === "void" && !isByOps(payload)) return [];
  const bet = `bet ${round} ${seat}`;
  const said: Statement[] = [[bet, { bets: stakesIn(payload), seal }]];
  if (type !== "accepted") said.push([bet, { type, balance: "balance" in payload ? payload.balance : undefined }]);
  if (seal) said.push([`acceptance ${round}`, { type: type === "void" ? "void" : "accepted" }]);
  if (seal && payload.type === "accepted") said.push([bet, { nonce: payload.nonce }]);
  if (seal && payload.type === "receipt") said.push([bet, { nonce: payload.entropy.split(":")[1] }]);
  return said;
}

/** What the seat has won before a round, and before the next one that is not void. At a shared table one seat serves several players in turn. */
function aboutWinnings(payload: Payload, voided: ReadonlySet<string>): Statement[] {
  if (!("balance" in payload) || dealingOf(payload) === "shared") return [];
  const { round, balance, funded, bets } = payload;
  if (funded === undefined) return [[`winnings ${round}`, { funded: false }]];
  const commitment = "key" in payload ? payload.key : payload.commitment;
  let next = round + 1;
  while (voided.has(`${tableOf(payload, commitment)} ${next}`)) next++;
  const net = totalOf(bets, "returned") - totalOf(bets, "stake");
  return [
    [`winnings ${round}`, { funded: true, balance: balance - funded - net }],
    [`winnings ${next}`, { funded: true, balance: balance - funded }, commitment],
  ];
}

/** Whether `ending` closes a shoe, or calls off a bet, that `bet` shows to be still in play. */
function cutsOff(ending: Payload, bet: Payload): boolean {
  const inPlay = bet.type === "accepted" || "winner" in bet;
  if (!inPlay || tableOf(ending, ending.commitment) !== tableOf(bet, bet.commitment)) return false;
  if (ending.type === "reveal") return ending.shoe === bet.shoe && ending.round <= bet.round;
  if (ending.type !== "void" || bet.type !== "accepted" || isByOps(ending)) return false;
  return ending.round === bet.round && ending.seat === bet.seat && Date.parse(ending.time) > Date.parse(bet.time);
}

/** Looks through records that the caller's keys signed. */
export function findProof(reader: Reader, genuine: readonly Signed[]): Proof | undefined {
  const proofOf = (field: string, fault: string, ...records: Signed[]): Proof => {
    const payloads = records.map(({ payload }) => payload);
    return {
      records: records.map(({ jws }) => jws),
      round: payloads.findLast(({ type }) => type !== "reveal" && type !== "offer")?.round,
      field,
      message: `The house signed ${payloads.map(nameOf).join(" and ")}, ${fault}`,
      revokedAt: reader.keys?.find(({ kid, revokedAt }) => revokedAt && records.some((one) => one.kid === kid))
        ?.revokedAt,
    };
  };

  const voids = genuine.map(({ payload }) => payload).filter(({ type }) => type === "void");
  const voided = new Set(voids.map((payload) => `${tableOf(payload, payload.commitment)} ${payload.round}`));
  const stated = new Map<string, { value: unknown; by: Signed }>();
  for (const signed of genuine) {
    const { payload } = signed;
    let drawn: Drawn | undefined;
    try {
      drawn = reader.drawnIn(signed);
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
      return proofOf(error.field, `which is wrong in itself. ${error.message}`, signed);
    }
    const statements = [...aboutShoe(payload, drawn), ...aboutBet(payload), ...aboutWinnings(payload, voided)];
    for (const [about, fields, commitment = payload.commitment] of statements) {
      for (const [field, value] of Object.entries(fields)) {
        const fact = `${tableOf(payload, commitment)} ${about} ${field}`;
        const first = stated.get(fact) ?? { value, by: signed };
        stated.set(fact, first);
        const difference = firstDifference(field, value, first.value);
        if (difference) return proofOf(difference.field, `which disagree on ${difference.field}.`, first.by, signed);
      }
    }
  }
  for (const ending of genuine.filter(({ payload }) => payload.type === "reveal" || payload.type === "void")) {
    const bet = genuine.find(({ payload }) => cutsOff(ending.payload, payload));
    if (bet) return proofOf("type", "which leaves that bet out.", bet, ending);
  }
}
