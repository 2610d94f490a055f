// Runs the verifier on live answers, against the service's published keys.
import type * as z from "zod/mini";
import { keysOf } from "../../shared/contract/build-answers.ts";
import { parse } from "../../shared/contract/parse.ts";
import { requireKnownVersion } from "../../shared/contract/record-versions.ts";
import type { Jwks, Signed } from "../../shared/contract/records.ts";
import type { VerifyBeacon } from "../../shared/fairness/beacon.ts";
import { toHex } from "../../shared/fairness/encoding.ts";
import { checkSignature, openRecord } from "../../shared/fairness/jws.ts";
import type { Crypto } from "../../shared/fairness/verify/check-record.ts";
import { evidenceIn } from "../../shared/fairness/verify/evidence.ts";
import type { Fact } from "../../shared/fairness/verify/findings.ts";
import { readKeys } from "../../shared/fairness/verify/keys.ts";
import { openLocks } from "../../shared/fairness/verify/locks.ts";
import { Mismatch } from "../../shared/fairness/verify/mismatch.ts";
import { aboutKeys } from "../../shared/fairness/verify/observe.ts";
import { beaconNamedBy } from "../../shared/fairness/verify/values.ts";
import type { Failure, Passed } from "../../shared/fairness/verify/verdict.ts";
import { verifyEvidence } from "../../shared/fairness/verify/verify.ts";
import { InputError, NeedsUpgrade } from "../../shared/input-error.ts";
import { markedOwn } from "./checked.ts";
import { openLock, portableCrypto } from "./crypto.ts";
import { VerificationError } from "./errors.ts";
import type { Journal } from "./journal.ts";
import { report } from "./surprises.ts";
import { sleep, type Transport } from "./transport.ts";

/** Runs a check of the SDK's own, and attaches the evidence if it fails. */
export function insist<T>(what: string, evidence: object | (() => object), check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (error instanceof NeedsUpgrade || !(error instanceof Mismatch || error instanceof InputError)) throw error;
    const { field = "", details } = error as Partial<Mismatch>;
    const failure: Failure = { code: "sequence", field, ...details, message: error.message };
    const file = typeof evidence === "function" ? evidence() : evidence;
    throw new VerificationError({ ok: false, signer: "trusted", failure }, file, `${what} is wrong. ${error.message}`);
  }
}

/** Drops unknown fields, so that nothing unchecked reaches the caller, and no house can write the device's own part. */
export function shaped<T>(schema: z.ZodMiniType<T>, answer: unknown): T {
  const { held: _held, notes: _notes, earlier: _earlier, keys: _keys, ...evidence } = Object(answer);
  return insist("The answer", evidence, () => {
    // The view of a later version may have bets and values that its schema here would call malformed.
    const { recordVersion, table } = Object(answer);
    requireKnownVersion(recordVersion ?? table?.recordVersion, "This table");
    const parsed = parse(schema, answer);
    if ("error" in parsed) throw new Mismatch(parsed.error.field, `It is malformed. ${parsed.error.detail}`);
    return parsed.value;
  });
}

/** A few shoes' worth of signatures. */
const PASSES_KEPT = 2000;

export class Checker {
  readonly crypto: Crypto;
  readonly #isPinned: boolean;
  readonly #journal: Journal;
  readonly #transport: Transport;
  /** Each round is checked with its shoe's earlier records, whose signatures need checking only once. */
  readonly #passes = new Set<string>();
  #keys: Jwks;
  #verifyBeacon?: VerifyBeacon;

  constructor(transport: Transport, journal: Journal, keys?: Jwks) {
    const portable = portableCrypto((...given) =>
      this.#once(JSON.stringify(given), () => this.#verifyBeacon?.(...given) ?? false),
    );
    this.crypto = {
      ...portable,
      verifySignature: (key, message, signature) =>
        this.#once([key, portable.sha256(message), signature].map(toHex).join(), () =>
          portable.verifySignature(key, message, signature),
        ),
    };
    this.#transport = transport;
    this.#journal = journal;
    this.#isPinned = keys !== undefined;
    this.#keys = keys ? readKeys(portable, keys, "The keys option") : { keys: [] };
  }

  get keys(): Jwks {
    return this.#keys;
  }

  /** Passes the file as `fairshoe verify` would, or throws it as evidence. */
  async check(answer: object): Promise<{ verdict: Passed; evidence: { keys: Jwks } }> {
    // Only the published keys count, and they take the place of those that the answer brings.
    const { keys: _, ...file } = answer as { keys?: unknown };
    const found = insist("The answer", file, () => evidenceIn(file));
    const held = [...found.held, ...found.notes.flatMap((note) => ("held" in note && note.held) || [])];
    const all = [
      ...found.earlier,
      ...found.records,
      ...held.flatMap(({ offer, accepted }) => [offer, accepted ?? offer]),
    ];
    const signed = insist("A record", file, () => [...new Set(all)].map(openRecord));
    const verdict = verifyEvidence(await this.ready(signed), found, { keys: this.#keys, ownDevice: true });
    const evidence = { ...file, keys: keysOf(signed, this.#keys.keys) };
    if (!verdict.ok) throw new VerificationError(verdict, evidence);
    this.#noteSigners(signed);
    return { verdict, evidence: markedOwn(evidence) };
  }

  /** Fetches and works out all that the checks of these records need, since they are synchronous. */
  async ready(signed: Signed[]): Promise<Crypto> {
    await this.#loadKeys(signed);
    await this.#checkBeacons(signed);
    return openLocks(
      this.crypto,
      openLock,
      signed.map(({ payload }) => payload),
    );
  }

  authenticate(signed: Signed): void {
    checkSignature(this.crypto.verifySignature, this.#keys.keys, signed);
  }

  /** The keys that were published when the session began are expected, and so are pinned ones. */
  #noteSigners(signed: Signed[]): void {
    const { keys } = this.#keys;
    const used = keys.filter(({ kid }) => signed.some((one) => one.kid === kid));
    this.#journal.update((saved) => {
      const { kids = keys.map(({ kid }) => kid) } = saved;
      const fresh = this.#isPinned ? [] : used.map(({ kid }) => kid).filter((kid) => !kids.includes(kid));
      const news = fresh.map(
        (kid): Fact => ({ code: "new-key", kid, round: signed.find((one) => one.kid === kid)?.payload.round }),
      );
      return { ...report(saved, ...news, ...aboutKeys(used)), kids: fresh.length > 0 ? [...kids, ...fresh] : kids };
    });
  }

  #once(id: string, check: () => boolean): boolean {
    if (this.#passes.has(id)) return true;
    if (!check()) return false;
    if (this.#passes.size >= PASSES_KEPT) this.#passes.clear();
    this.#passes.add(id);
    return true;
  }

  /** A key that is new to us means a rotation, or a forgery that the verifier will name. */
  async #loadKeys(signed: Signed[]): Promise<void> {
    if (this.#isPinned || signed.every(({ kid }) => this.#keys.keys.some((key) => key.kid === kid))) return;
    const { body } = await this.#transport.send("getKeys");
    const { keys } = insist("The service's key set", { answer: body }, () => readKeys(this.crypto, body, "It"));
    // A key that the house stops publishing still shows what it signed.
    const dropped = this.#keys.keys.filter(({ kid }) => keys.every((key) => key.kid !== kid));
    this.#keys = { keys: [...dropped, ...keys] };
  }

  /** Ahead of the verifier and with pauses, since a whole shoe's beacons would freeze a page for seconds. */
  async #checkBeacons(signed: Signed[]): Promise<void> {
    for (const { payload } of signed) {
      const named = beaconNamedBy(payload);
      if (!(named && "beaconSignature" in payload && payload.beaconSignature)) continue;
      this.#verifyBeacon ??= (await import("../../shared/fairness/bls.ts")).verifyBeacon;
      const before = this.#passes.size;
      if (!this.crypto.verifyBeacon(named.chain, named.round, payload.beaconSignature)) return;
      if (this.#passes.size !== before) await sleep(0);
    }
  }
}
