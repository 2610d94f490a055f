// Holds the house's records to what the player's device kept.

import type { Payload, PayloadOf, Signed } from "../../contract/records.ts";
import { dealingOf } from "../../contract/records.ts";
import { fromHex, toHex } from "../encoding.ts";
import { sealHash } from "../seal.ts";
import { checkHonoured, isSealedAccepted, lockDueAt, type SealedAccepted } from "./check-seal.ts";
import type { Fact } from "./findings.ts";
import { requireFields, requireThat } from "./mismatch.ts";
import type { Held, Note } from "./notes.ts";
import { aboutOtherRound, aboutRefused } from "./observe.ts";
import type { Reader } from "./reader.ts";
import { isSeatOutcome, offeredIn, stakesIn } from "./sequence.ts";

/** Records that have passed in sequence. `all` starts with the shoe's earlier ones. */
export interface Run {
  all: Signed[];
  records: Signed[];
  /** Those whose remaining cards follow from a full shoe. */
  provable: Set<Signed>;
}

interface HeldBet {
  offer: Signed<PayloadOf<"offer">>;
  request: Held["request"];
  accepted?: SealedAccepted;
  acceptedAt?: string;
}

/** Checks an answer against the offer and request that the player held before it came. */
export function checkHeld(
  answer: PayloadOf<"receipt" | "void" | "accepted" | "forfeit">,
  offer: PayloadOf<"offer">,
  request: Held["request"],
): void {
  requireFields(answer, offeredIn(offer), "the offer that the player held has");
  const entropy = "entropy" in answer && dealingOf(answer) === "open" ? answer.entropy : undefined;
  const { round, commitment = offer.commitment, bets, clientSeed, seal } = request;
  requireFields(
    { ...answer, bets: stakesIn(answer), entropy },
    { round, commitment, bets, entropy: clientSeed, seal },
    "the player sent",
  );
}

export function openHeld(reader: Reader, { request, acceptedAt, opening, seedFrom, ...held }: Held): HeldBet {
  const signed = reader.open(held.offer);
  reader.authenticate(signed);
  reader.stage = "held";
  requireThat(signed.payload.type === "offer", "held.offer", "What the player held is not an offer.");
  const offer = { ...signed, payload: signed.payload };
  const fits = !opening || sealHash(reader.crypto, offer.payload, opening) === request.seal?.hash;
  requireThat(fits, "held.opening", "The seed that the player held is not the one in the seal beside it.");
  const isMade = !seedFrom || toHex(reader.crypto.hmac(fromHex(seedFrom.random), seedFrom.words)) === opening;
  requireThat(isMade, "held.seedFrom", "The seed that the player held was not made from the words beside it.");
  if (held.accepted === undefined) return { offer, request, acceptedAt };

  const acceptance = reader.open(held.accepted);
  reader.replay(acceptance);
  reader.authenticate(acceptance);
  reader.stage = "held";
  const accepted = acceptance.payload;
  requireThat(isSealedAccepted(accepted), "held.accepted", "What the player held is not a sealed bet's acceptance.");
  checkHeld(accepted, offer.payload, request);
  return { offer, request, accepted, acceptedAt };
}

/** Whether the player can say that the house was bound before it could know the cards. Its own dates show nothing. */
function wasBoundFirst({ accepted, acceptedAt }: HeldBet, { betting, timelock }: PayloadOf<"receipt">): boolean {
  if (betting) return acceptedAt !== undefined && Date.parse(acceptedAt) < Date.parse(betting.beaconDueAt);
  if (!timelock) return true;
  // Without the player's own copy of the acceptance, the house could have drawn the nonce after it saw the seed.
  return accepted !== undefined && (acceptedAt === undefined || Date.parse(acceptedAt) < lockDueAt(accepted));
}

export function checkAnswerTo(reader: Reader, run: Run, bet: HeldBet): { round: number; proves: boolean } {
  const { request, accepted } = bet;
  const offer = bet.offer.payload;
  const { round } = offer;
  reader.checking("held", bet.offer);
  const answer = run.records.findLast(({ payload }) => payload.round === round && "seat" in payload);
  requireThat(
    answer && "seat" in answer.payload,
    "held.request.round",
    `Nothing here answers the player's bet on round ${round}.`,
  );
  for (const [at, signed] of run.all.entries()) {
    if (!accepted || signed.payload.round !== round || signed.payload.type === "reveal") continue;
    reader.checking("held", signed, at + 1);
    checkHonoured(accepted, signed.payload);
  }
  reader.checking("held", answer, run.all.indexOf(answer) + 1);
  checkHeld(answer.payload, offer, request);
  const { payload } = answer;
  return { round, proves: payload.type === "receipt" && run.provable.has(answer) && wasBoundFirst(bet, payload) };
}

export function factsInNote(reader: Reader, records: readonly Payload[], taken: HeldBet[], note: Note): Fact[] {
  if (note.code === "unasked-reveal") return [note];
  if (note.code === "new-key") return [{ code: note.code, kid: note.kid }];
  if (note.code === "other-round")
    return records
      .filter(isSeatOutcome)
      .filter(({ round }) => round === note.round)
      .map(aboutOtherRound);
  if (note.code !== "unanswered") return [{ code: note.code, round: note.round }];
  const { offer, request } = openHeld(reader, note.held);
  const voided = records.find((payload) => payload.type === "void" && payload.seat && payload.round === request.round);
  // The house signed this refusal, so the note must tell it as the void does.
  if (note.refusal === "round-void" && voided?.type === "void") {
    reader.checkingFile("held", voided);
    checkHeld(voided, offer.payload, request);
  }
  const playedOn = taken.some((bet) => bet.request.round === request.round);
  return aboutRefused(reader.crypto, records, {
    offer: offer.payload,
    request,
    refusal: note.refusal,
    informed: note.informed,
    playedOn,
  });
}
