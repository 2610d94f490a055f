// Evidence as the SDK of each release saved it, from that release's own server.
import { expect, it } from "vitest";
import { verifyAsync } from "../../clients/sdk/verify.ts";
import first from "../fixtures/evidence-release-1.json";
import second from "../fixtures/evidence-release-2.json";

/** Those releases did not keep when a shared acceptance came, so its timing is not proved. */
const PROVED = { round: [3], transcript: [1, 3], void: [], reveal: [] };

const samples = [first, second].flatMap(({ keys, files }, at) =>
  Object.entries(files).map(([name, file]) => [at + 1, name, file, keys]),
);

it.each(samples)("release %i's %s passes whole", async (_, name, file, keys) => {
  const [dealing, kind] = name.split(" ");
  expect(await verifyAsync(JSON.stringify(file, null, 2), { keys, ownDevice: true })).toMatchObject({
    ok: true,
    provedRounds: dealing === "shared" ? [] : PROVED[kind],
    unchecked: [],
    owed: [],
  });
});
