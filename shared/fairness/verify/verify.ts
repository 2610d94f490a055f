import type { Jwk, Jwks, Payload, Signed } from "../../contract/records.ts";
import { readableIn } from "../jws.ts";
import type { Crypto } from "./check-record.ts";
import { isSealedAccepted, type SealedAccepted } from "./check-seal.ts";
import { checkPlainFields, type Evidence } from "./evidence.ts";
import { type Fact, findingOf, isUntimely } from "./findings.ts";
import { checkAnswerTo, factsInNote, openHeld, type Run } from "./held.ts";
import { BadKeys, readKeys } from "./keys.ts";
import { type OpenLock, openLocks } from "./locks.ts";
import { type FailureCode, firstDifference, Mismatch, requireThat } from "./mismatch.ts";
import type { Held } from "./notes.ts";
import { aboutKeys, aboutRecords, aboutTerms, aboutTranscript, aboutUnsettled, beaconOf } from "./observe.ts";
import { findProof } from "./proof.ts";
import { Reader } from "./reader.ts";
import { follow, NO_TRAIL, type Trail } from "./sequence.ts";
import { type Openers, type Owed, readOpeners, requireOpenersFit, valueAcceptance, valueVoids } from "./values.ts";
import type { Failed, Failure, Proof, Reading, Signer, Verdict } from "./verdict.ts";

export interface VerifyOptions extends Openers {
  /** The service's keys, fetched from it by the caller. Without them nothing is `ok`, proved or owed. */
  keys?: Jwks | undefined;
  /** The offers and requests that the caller held before each answer came. */
  held?: Held[] | undefined;
  /**
   * The caller knows that the player's own device wrote this file. Only then does its `held` prove a round, since a
   * house can put the same bytes in its own answer.
   */
  ownDevice?: boolean | undefined;
  /** A transcript's records, of which those before the evidence's round are checked ahead of it. */
  earlier?: string[] | undefined;
}

/** One check of one file. */
interface Check {
  reader: Reader;
  evidence: Evidence;
  options: VerifyOptions;
  signer: Signer;
  /** The bets in the file, then the caller's. */
  held: Held[];
}

const payloadsOf = (records: readonly Signed[]): Payload[] => records.map(({ payload }) => payload);
const isOwed = (value: unknown): value is Owed => typeof value === "object";

function embeddedKeys(crypto: Crypto, value: unknown): Jwk[] | undefined {
  try {
    return value === undefined ? undefined : readKeys(crypto, value, "The file's keys field").keys;
  } catch (error) {
    throw error instanceof BadKeys ? new Mismatch("keys", error.message) : error;
  }
}

function checkTranscriptEnds(records: Payload[]): void {
  const [first, last] = [records[0], records.at(-1)];
  requireThat(
    first?.type === "offer" && first.coup === 1,
    "records",
    "The transcript does not start with its shoe's first offer.",
  );
  requireThat(
    last?.type === "offer" || last?.type === "reveal",
    "records",
    "The transcript is cut short: it ends with neither an offer nor the seed.",
  );
  const strays = records.slice(1, -1).some(({ type }) => type === "offer" || type === "reveal");
  const repeated = records.length === 2 && last.type === "offer";
  requireThat(!strays && !repeated, "records", "The transcript has an offer or a reveal out of place.");
}

function recordsBefore(earlier: string[], first = ""): string[] {
  if (earlier.includes(first)) return earlier.slice(0, earlier.indexOf(first));
  // A transcript fetched before the round ended lacks the record, and may end with an offer.
  // A record that cannot be read is kept, so that it fails in its place.
  const round = readableIn([first])[0]?.payload.round ?? 0;
  return earlier.filter((jws, at) => {
    const payload = readableIn([jws])[0]?.payload;
    return !payload || at === 0 || payload.round < round || (payload.round === round && payload.type === "accepted");
  });
}

function checkRun({ reader, evidence, options }: Check): Run {
  const before = recordsBefore(options.earlier ?? evidence.earlier, evidence.records[0]);
  let trail: Trail = NO_TRAIL;
  const provable = new Set<Signed>();
  const all = [...before, ...evidence.records].map((jws, at) => {
    const signed = reader.open(jws, at + 1);
    // A transcript that lacks this record may have been fetched before the bet's acceptance, too.
    if (at === before.length && trail.bet === "none" && !options.earlier?.includes(jws))
      trail = { ...trail, bet: undefined };
    // Replay goes first, since it can name the wrong field where a signature can only say "changed".
    const drawn = reader.replay(signed);
    reader.stage = "sequence";
    trail = follow(trail, signed.payload, drawn);
    reader.authenticate(signed);
    if (trail.fromFullShoe) provable.add(signed);
    return signed;
  });
  return { all, records: all.slice(before.length), provable };
}

/** Every record that is anywhere in the file or the options, in whatever field, and can be read. */
function everyRecord(evidence: Evidence, { held = [], earlier = [] }: VerifyOptions): Signed[] {
  const given = held.flatMap(({ offer, accepted }) => [offer, accepted ?? offer]);
  return readableIn([...new Set([...given, ...earlier, ...evidence.everyRecord()])]);
}

function genuineIn({ reader, evidence, options, signer }: Check): Signed[] {
  return signer === "trusted" ? everyRecord(evidence, options).filter((signed) => reader.isGenuine(signed)) : [];
}

function worthOf({ reader, held, options }: Check, accepted: SealedAccepted): ReturnType<typeof valueAcceptance> {
  const seeds = [options.opening, ...held.map(({ opening }) => opening)].filter((seed) => seed !== undefined);
  return valueAcceptance(reader.crypto, accepted, seeds, options.beacon);
}

function endingsOf(accepted: SealedAccepted, records: readonly Payload[]): Payload[] {
  const { table, round, seal } = accepted;
  return records.filter(
    (one) => "balance" in one && one.table === table && one.round === round && one.seal?.hash === seal.hash,
  );
}

/** Each sealed bet that is accepted among these records, and settled nowhere in the file. */
function unsettledIn(check: Check, records: readonly Payload[]): SealedAccepted[] {
  const open = records.filter(isSealedAccepted).filter((accepted) => endingsOf(accepted, records).length === 0);
  if (open.length === 0 || check.signer !== "trusted") return [];
  const genuine = genuineIn(check);
  const proof = findProof(check.reader, genuine);
  if (proof) throw new Mismatch(proof.field, "Some of its records do not agree with the others.", { code: "sequence" });
  return open.filter((accepted) => endingsOf(accepted, payloadsOf(genuine)).length === 0);
}

function read(check: Check): Reading {
  const { reader, evidence, options, signer, held } = check;
  const { crypto } = reader;
  const embedded = embeddedKeys(crypto, evidence.keys);
  reader.keys ??= embedded;
  const bets = held.map((bet) => openHeld(reader, bet));
  const run = checkRun(check);
  const answers = bets.map((bet) => checkAnswerTo(reader, run, bet));
  const earlier = payloadsOf(run.all.slice(0, -run.records.length));
  const records = payloadsOf(run.records);
  const noted = evidence.notes.flatMap((note) => factsInNote(reader, records, bets, note));

  const [first] = records;
  const isRound = evidence.kind === "round" && first?.type !== "reveal";
  const place = { shoe: first?.shoe, round: isRound ? first?.round : undefined };
  reader.checkingFile("transcript", place);
  if (evidence.kind === "transcript") checkTranscriptEnds(records);
  reader.checkingFile("copy", place);
  const unchecked = checkPlainFields(evidence, run.records, embedded ?? reader.keys ?? [], reader.seen);
  requireOpenersFit(crypto, payloadsOf(reader.seen), options);

  const terms = records.find((payload) => payload.type !== "reveal");
  const voids = valueVoids(crypto, records, options.beacon);
  const unsettled = unsettledIn(check, records).map((accepted) => ({ accepted, worth: worthOf(check, accepted) }));
  const facts: Fact[] = [
    ...voids.map((bet): Fact => ({ code: "voided", ...bet })),
    ...noted,
    ...held.flatMap(({ request: { round }, seedFrom }): Fact[] =>
      seedFrom ? [{ code: "own-words", round, words: seedFrom.words }] : [],
    ),
    ...(terms ? aboutTerms(terms) : []),
    ...aboutKeys(reader.signers),
    ...aboutRecords(earlier, records),
    ...unsettled.map(({ accepted, worth }) => aboutUnsettled(accepted, worth)),
    ...(evidence.kind === "transcript" ? aboutTranscript(records) : []),
  ];
  const currency = (terms ?? earlier.find((payload) => payload.type !== "reveal"))?.currency;
  const findings = facts.map((fact): Reading["findings"][number] => {
    const finding = findingOf(fact, currency);
    if (options.ownDevice || !noted.includes(fact)) return finding;
    return { ...finding, claimed: true, text: `An unsigned note in the file says: ${finding.text}` };
  });

  const doubted = noted.flatMap((fact) => (isUntimely(fact) ? [fact.round] : []));
  const matched = answers.map(({ round, proves }) =>
    proves && signer === "trusted" && !doubted.includes(round) ? round : 0,
  );
  const vouchedFrom = options.ownDevice ? 0 : held.length - (options.held?.length ?? 0);
  const provedRounds = [...new Set(matched.slice(vouchedFrom))].filter(Boolean);
  const unproved = records.filter(({ type, round }) => type === "receipt" && !provedRounds.includes(round));
  return {
    signer,
    level: provedRounds.length > 0 && unproved.length === 0 ? "proved" : "consistent",
    provedRounds,
    provedIfOwn: unproved.map(({ round }) => round).filter((round) => matched.includes(round)),
    fromFullShoe: run.provable.has(run.records[0] as Signed),
    beacon: terms && beaconOf(terms),
    findings,
    voids,
    warnings: findings.filter(({ code, status }) => status === "warning" && code !== "voided").map(({ text }) => text),
    owed: unsettled.map(({ worth }) => worth).filter(isOwed),
    unchecked,
    records,
  };
}

/** What the bet that a proof concerns returns, unless a record in the file settles it rightly. */
function owedBy(check: Check, { round, records: faulty }: Proof, genuine: Signed[]): Owed[] {
  // Of two acceptances, the one that the player held decided the cards that were shown.
  const held = genuine.filter(({ jws }) => check.held.some(({ accepted }) => accepted === jws));
  const accepted = payloadsOf([...held, ...genuine].filter((signed) => check.reader.isSound(signed)))
    .filter(isSealedAccepted)
    .find((one) => one.round === round);
  const worth = accepted && worthOf(check, accepted);
  if (!accepted || !isOwed(worth)) return [];
  const isSettled = genuine.some(({ jws, payload }) => {
    if (endingsOf(accepted, [payload]).length === 0) return false;
    return !faulty.includes(jws) || (payload.type === "receipt" && !firstDifference("", payload.bets, worth.bets));
  });
  return isSettled ? [] : [worth];
}

/** These name a deed of the house, which only a proof shows. */
const DEEDS: FailureCode[] = ["two-acceptances", "accepted-bet-voided", "good-lock-forfeited"];

function failed(check: Check, mismatch: Mismatch): Failed {
  const { reader, signer } = check;
  const failure: Failure = reader.failureOf(mismatch);
  const genuine = genuineIn(check);
  const proof = findProof(reader, genuine);
  if (DEEDS.includes(failure.code) && proof?.round !== failure.round) failure.code = reader.stage;
  return { ok: false, signer, failure: { ...failure, proof }, owed: proof && owedBy(check, proof, genuine) };
}

const NO_KEYS = {
  code: "no-keys",
  field: "keys",
  message: "The records add up, but anyone could have written them. Give the service's keys to see who signed.",
} as const;

/** Checks evidence offline, and claims no more than it shows. It throws `InputError` if it must open a lock. */
export function verifyEvidence(crypto: Crypto, evidence: Evidence, given: VerifyOptions = {}): Verdict {
  const options = { ...given, ...readOpeners(given) };
  const reader = new Reader(crypto);
  reader.keys = options.keys && readKeys(crypto, options.keys).keys;
  const unvouched = evidence.keys === undefined ? "unchecked" : "embedded";
  const signer = options.keys ? "trusted" : unvouched;
  const untimely = evidence.notes.flatMap((note) => ("round" in note && "held" in note && note.held) || []);
  const held = [...evidence.held, ...untimely, ...(options.held ?? [])];
  const check: Check = { reader, evidence, options, signer, held };
  try {
    const reading = read(check);
    return signer === "trusted"
      ? { ok: true, ...reading, signer }
      : { ok: false, ...reading, signer, failure: NO_KEYS };
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    return failed(check, error);
  }
}

/** The same, for evidence that may hold a forfeit, or come with the beacon of an acceptance. */
export async function verifyOpeningLocks(
  crypto: Crypto,
  openLock: OpenLock,
  evidence: Evidence,
  options: VerifyOptions = {},
): Promise<Verdict> {
  const payloads = payloadsOf(everyRecord(evidence, options));
  return verifyEvidence(await openLocks(crypto, openLock, payloads, readOpeners(options).beacon), evidence, options);
}
