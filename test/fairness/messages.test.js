// What a player is told of each published vector. messages.json was read line by line, and so must each change to it be.
// After adding a case or rewording a message, run this file with UPDATE_VECTORS=1.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { addsUp, describeFailure, headline, verifyAsync } from "../../clients/sdk/verify.ts";
import { SIGNER } from "../support/house.js";
import { bare } from "../support/verifying.js";
import * as v1 from "./cases.js";
import { FILES } from "./cases-files.js";
import * as v2 from "./cases-v2.js";

const keys = SIGNER.jwks;
const path = new URL("../fairness/messages.json", import.meta.url);
const messages = JSON.parse(readFileSync(path, "utf8"));

const lies = (version, list) => list.map(([name, run]) => [`version ${version}: ${name}`, () => bare(run()), {}]);
const files = FILES.map(([name, file, given]) => [name, () => file, given]);

it.each([...lies(1, v1.LIES), ...lies(2, v2.LIES), ...files])("%s", async (name, file, given) => {
  const verdict = await verifyAsync(file(), { ...given, keys: given.keys === false ? undefined : keys });
  const { code, field, proof } = verdict.failure ?? {};
  const proved = proof ? `, proved by ${proof.field}${proof.round ? ` in round ${proof.round}` : ""}` : "";
  const told = addsUp(verdict) ? headline(verdict) : `[${code} at ${field}${proved}] ${describeFailure(verdict)}`;
  if (process.env.UPDATE_VECTORS)
    writeFileSync(path, `${JSON.stringify(Object.assign(messages, { [name]: told }), null, 2)}\n`);
  expect(told).toBe(messages[name]);
});
