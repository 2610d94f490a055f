import type { Payload } from "../../contract/records.ts";
import type { Currency } from "../../rules/money.ts";
import type { Finding, UndealtBet } from "./findings.ts";
import type { FailureCode } from "./mismatch.ts";
import type { Owed } from "./values.ts";

/** `trusted`: by keys that the caller gave. `embedded`: by the file's own, which anyone could have made. */
export type Signer = "trusted" | "embedded" | "unchecked";

/** What records say, when they agree with each other. */
export interface Reading {
  signer: Signer;
  /** `proved` when each of the seat's settled bets is. */
  level: "consistent" | "proved";
  provedRounds: number[];
  /** The further rounds that `ownDevice` would prove. */
  provedIfOwn: number[];
  fromFullShoe: boolean;
  beacon?: "public" | "stand-in";
  /** One that is `claimed` rests on a note in the file, which no signature covers. */
  findings: (Finding & { claimed?: true })[];
  voids: UndealtBet[];
  /** The text of each finding that is a warning, voids apart. */
  warnings: string[];
  /** What accepted sealed bets return, where nothing in the file settles them. They may have been settled since. */
  owed: Owed[];
  /** The names of readable fields that no record gives, such as the words of an error. */
  unchecked: string[];
  records: Payload[];
}

export interface Passed extends Reading {
  ok: true;
  signer: "trusted";
}

/** The records agree, but the caller gave no keys, so anyone could have written them. Nothing is proved or owed. */
export interface Unverified extends Reading {
  ok: false;
  signer: "embedded" | "unchecked";
  failure: Failure & { code: "no-keys" };
}

/** One record that is wrong, or two that disagree, under the caller's keys. No edit of a file can make one. */
export interface Proof {
  records: string[];
  round?: number;
  field: string;
  message: string;
  /** A key that signed them is revoked, so the signer may have been someone else. */
  revokedAt?: string;
}

export interface Failure {
  code: FailureCode;
  /** From 1. It is absent when the fault is in the plain fields around the records. */
  record?: number;
  type?: string;
  /** A reveal has only its shoe. */
  round?: number;
  shoe?: number;
  /** Whether that record's signature is good, if there were keys to tell by. It may still be out of its place. */
  signed?: boolean;
  field: string;
  actual?: unknown;
  expected?: unknown;
  /** That of `actual` and `expected`, where they are amounts. */
  currency?: Currency;
  message: string;
  /** Without this, the failure says nothing of the house. */
  proof?: Proof;
}

export interface Failed {
  ok: false;
  signer: Signer;
  failure: Failure;
  /** With a `proof`, what the accepted bet that it concerns returns, if its seed or beacon is at hand. */
  owed?: Owed[];
}

export type Verdict = Passed | Unverified | Failed;

export function addsUp(verdict: Verdict): verdict is Passed | Unverified {
  return "records" in verdict;
}
