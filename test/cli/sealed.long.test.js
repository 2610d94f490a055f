import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { lockTo } from "../../shared/fairness/timelock.ts";
import { formatAmount } from "../../shared/rules/money.ts";
import { beaconFor, payloadOf, randomHex, sealedBet } from "../support/crooked-house.js";
import { seatPlayer } from "../support/seats.js";
import { cli, startServer, temporaryFolder } from "../support/server.js";
import { holding, ok } from "../support/sitting.js";

const cwd = temporaryFolder();
const save = (name, value) => writeFileSync(join(cwd, name), JSON.stringify(value));
const verify = (...args) => cli(["verify", ...args, "--keys", `${server.url}/.well-known/jwks.json`], { cwd });

let server;
beforeAll(async () => {
  server = await startServer({ sweepSeconds: 0, lockSeconds: 12 });
});
afterAll(() => server.stop());

test.concurrent("play proves its sealed rounds, and names the stand-in beacon once in play and once on saving", async () => {
  const args = ["play", server.url, "--seed", "luck", "--save", "shoe.json"];
  const { code, stdout } = await cli(args, { input: "b 25\nagain", cwd });
  expect([code, stdout.match(/not the public drand/g).length]).toEqual([0, 2]);
  expect(stdout).toMatch(
    /sealed table.*Round 1 is proved.*the words "luck".*Round 2 is proved.*\nAll 2 rounds are proved/s,
  );
  expect(JSON.parse(readFileSync(join(cwd, "shoe.json"), "utf8")).held).toHaveLength(2);
  expect((await verify("shoe.json", "--own-device")).stdout).toMatch(
    /sealed, in USD.*5% commission.*proved.*is unfinished/s,
  );
});

test.concurrent("verify says what an acceptance is worth, and proves a round played without the SDK", async () => {
  const seat = holding(server, (await seatPlayer(server, { dealing: "sealed" })).session);
  const view = await seat.view();
  const seed = randomHex(32);
  const bet = sealedBet(payloadOf(view.offer), { banker: 2500 }, seed);
  bet.seal.lock = await lockTo(server.beacon.chain, bet.seal.beaconRound, Buffer.from(seed, "hex"));
  save("accepted.json", await ok(seat.call("POST", "/bets", bet)));
  const round = await ok(seat.call("POST", "/rounds/1/opening", { clientSeed: seed }));
  for (const [name, value] of Object.entries({ view, bet, round })) save(`${name}.json`, value);

  const owes = `the house owes ${formatAmount(round.bets.banker.returned, round.currency)} USD`;
  expect((await verify("accepted.json")).stdout).toContain(`Its seed, or beacon ${bet.seal.beaconRound}`);
  expect((await verify("accepted.json", "--seed", seed.toUpperCase())).stdout).toContain(owes);
  const wrong = await verify("accepted.json", "--seed", randomHex(32));
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining("belongs to no sealed bet") });

  const held = ["round.json", "--offer", "view.json", "--bet", "bet.json"];
  expect((await verify(...held)).stdout).toContain("Round 1 is consistent.");
  expect((await verify(...held, "--acceptance", "accepted.json")).stdout).toContain("Round 1 is proved.");

  save("beacon.json", { signature: await beaconFor(server, bet.seal) });
  expect((await verify("accepted.json", "--beacon", "beacon.json")).stdout).toContain(`${owes} for it.`);
});
