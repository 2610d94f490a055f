// Opens, replays and authenticates records, once each, and keeps its place, so that a failure can say where it is.
import type { Jwk, Payload, Signed } from "../../contract/records.ts";
import type { Drawn } from "../draw.ts";
import { checkSignature, glimpse, openRecord, type Place } from "../jws.ts";
import { type Crypto, checkRecord } from "./check-record.ts";
import { type FailureCode, Mismatch } from "./mismatch.ts";
import { endsRound } from "./sequence.ts";
import type { Failure } from "./verdict.ts";

export class Reader {
  readonly crypto: Crypto;
  /** Without keys, no signature is checked. */
  keys?: readonly Jwk[];
  stage: FailureCode = "malformed";
  /** The records that were authenticated, and the keys that signed them. */
  readonly seen: Signed[] = [];
  readonly signers = new Set<Jwk>();
  readonly #drawn = new Map<string, Drawn | undefined>();
  readonly #signatures = new Map<string, Jwk | Mismatch>();
  #at: { record?: number; signed?: Signed; place?: Place; before?: Payload } = {};

  constructor(crypto: Crypto) {
    this.crypto = crypto;
  }

  /** `record` is its number in the run, which what the player held has not. */
  checking(stage: FailureCode, signed?: Signed, record?: number): void {
    this.stage = stage;
    this.#at = { record, signed };
  }

  /** For a fault in the file around the records. */
  checkingFile(stage: FailureCode, place: Place): void {
    this.stage = stage;
    this.#at = { place };
  }

  open(jws: string, record?: number): Signed {
    this.stage = "malformed";
    this.#at = { record, before: record && record > 1 ? this.seen.at(-1)?.payload : undefined };
    try {
      this.#at.signed = openRecord(jws);
      return this.#at.signed;
    } catch (error) {
      this.#at.place = glimpse(jws);
      throw error;
    }
  }

  drawnIn({ jws, payload }: Signed): Drawn | undefined {
    if (!this.#drawn.has(jws)) this.#drawn.set(jws, checkRecord(this.crypto, payload));
    return this.#drawn.get(jws);
  }

  isSound(signed: Signed): boolean {
    try {
      this.drawnIn(signed);
      return true;
    } catch (error) {
      if (error instanceof Mismatch) return false;
      throw error;
    }
  }

  replay(signed: Signed): Drawn | undefined {
    this.stage = "record";
    return this.drawnIn(signed);
  }

  authenticate(signed: Signed): void {
    const signer = this.#signerOf(signed);
    if (signer instanceof Mismatch) throw signer;
    if (signer) this.signers.add(signer);
    this.seen.push(signed);
  }

  isGenuine(signed: Signed): boolean {
    return this.keys !== undefined && !(this.#signerOf(signed) instanceof Mismatch);
  }

  failureOf(mismatch: Mismatch): Failure {
    const { record, signed } = this.#at;
    const signer = signed && this.#signerOf(signed);
    const isForged = signer instanceof Mismatch;
    const { field, message, details } = isForged && signer.field === "kid" ? signer : mismatch;
    const { type, round, shoe } = this.#place(isForged || !signed);
    const terms = [signed, ...this.seen].find((one) => one && one.payload.type !== "reveal")?.payload;
    return {
      record,
      type,
      round: type === "reveal" ? undefined : round,
      shoe,
      signed: signer && !isForged,
      field,
      ...details,
      // Whatever else is wrong with a record that the house did not sign, that comes first.
      code: isForged ? "signature" : (details.code ?? this.stage),
      currency: /^(bets|balance)\b/.test(field) && terms && "currency" in terms ? terms.currency : undefined,
      message,
    };
  }

  /** A changed record may be wrong about its own round, so the record before it says which was due. */
  #place(isChanged: boolean): Place {
    const { signed, place = signed?.payload ?? {}, before } = this.#at;
    if (!isChanged || !before) return place;
    const shoe = before.shoe + (before.type === "reveal" ? 1 : 0);
    return { type: place.type, shoe, round: before.round + (endsRound(before) ? 1 : 0) };
  }

  #signerOf(signed: Signed): Jwk | Mismatch | undefined {
    if (this.keys && !this.#signatures.has(signed.jws)) {
      try {
        this.#signatures.set(signed.jws, checkSignature(this.crypto.verifySignature, this.keys, signed));
      } catch (error) {
        if (!(error instanceof Mismatch)) throw error;
        this.#signatures.set(signed.jws, error);
      }
    }
    return this.#signatures.get(signed.jws);
  }
}
