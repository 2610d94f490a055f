import { describe, expect, it } from "vitest";
import { SIGNER, savedTranscript } from "../support/house.js";
import { bare, check } from "../support/verifying.js";
import { BAD_TRANSCRIPTS, BORDERLINE, HONEST, LIES } from "./cases.js";

const keys = SIGNER.jwks;

describe("the verifier passes", () => {
  it.each(Object.entries(HONEST))("the transcript %s", (_, run) => {
    expect(check(savedTranscript(run()), { keys })).toMatchObject({ ok: true, records: run(), fromFullShoe: true });
  });

  it.each(Object.entries(BORDERLINE))("%s", (_, run) => {
    expect(check(bare(run()), { keys }).failure).toBeUndefined();
  });
});

describe("even under the house's own signature, the verifier fails", () => {
  it.each(LIES)("%s", (_, run, field, words) => {
    const payloads = run();
    expect(check(bare(payloads), { keys }).failure).toMatchObject({
      record: payloads.length,
      field,
      message: expect.stringContaining(words),
    });
  });

  it.each(BAD_TRANSCRIPTS)("a transcript with %s", (_, run, words) => {
    expect(check(savedTranscript(run())).failure).toMatchObject({
      code: "transcript",
      field: "records",
      message: expect.stringContaining(words),
    });
  });
});
