// What the SDK can flag but not stop, and that its saved evidence says the same.
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { remarksOn, verify } from "../../clients/sdk/verify.ts";
import { refusal, standingBetween } from "../support/crooked-house.js";
import { failureOf, seatPlayer, sharedTable, TEST_GAMES } from "../support/seats.js";
import { startServer } from "../support/server.js";
import { until } from "../support/sitting.js";

const BET = { banker: 2500 };
const dealing = "open";

let server;
beforeAll(async () => {
  server = await startServer({ games: TEST_GAMES, sweepSeconds: 0 });
});
afterAll(() => server.stop());

const savedCodes = ({ evidence }) =>
  remarksOn(verify(JSON.stringify(evidence), { keys: evidence.keys, ownDevice: true })).map(({ code }) => code);

test("a bet that another device beat to its round is a conflict, and that round warns with its worth", async () => {
  const { open } = await seatPlayer(server, { dealing });
  const table = await open();
  await (await open({ storage: undefined })).play(BET);
  expect(await failureOf(table.play(BET))).toMatchObject({ code: "request-conflict" });
  const [{ wouldHaveReturned }] = table.unanswered;
  expect([0, 2500, 4875]).toContain(wouldHaveReturned);
  const warning = { code: "other-seed", status: "warning", round: 1, staked: 2500, wouldHaveReturned };
  expect(table.warnings).toMatchObject([{ code: "unanswered" }, warning, { code: "other-round", round: 1 }]);
  for (const checked of [await table.recall(1), await (await open()).transcript()]) {
    expect(checked.verdict.findings).toContainEqual(expect.objectContaining(warning));
    expect(savedCodes(checked)).toContain("other-seed");
  }
  expect((await table.play(BET)).verdict.warnings).toEqual([]);
});

test("at an open table each refusal warns, also once other bets have played the round", async () => {
  const onBet = ({ bets }) => (bets.tie ? undefined : refusal("insufficient-balance"));
  const table = await (await seatPlayer(server, { dealing })).open({ fetch: standingBetween({ onBet }) });
  for (const bets of [BET, { player: 2500 }]) await failureOf(table.play(bets));
  const round = await table.play({ tie: 2500 });
  expect(round.verdict).toMatchObject({
    level: "proved",
    warnings: Array(2).fill(expect.stringContaining("could know")),
  });
  expect(savedCodes(round).filter((code) => code === "unanswered")).toHaveLength(2);
});

test("a reveal warns only on the device that did not ask for it, and on its next round alone", async () => {
  const { open } = await seatPlayer(server, { dealing });
  const table = await open();
  const asker = await open({ storage: undefined });
  await asker.reveal();
  await table.refresh();
  expect([table.warnings, asker.warnings]).toMatchObject([[{ code: "unasked-reveal", shoe: 1 }], []]);
  for (const checked of [await table.play(BET), await table.transcript(1)])
    expect(savedCodes(checked)).toContain("unasked-reveal");
  expect((await table.play(BET)).verdict.warnings).toEqual([]);
});

test("a house cannot put its own words in the calls", async () => {
  const onBet = async (_, forward) => {
    const round = await (await forward()).json();
    return Response.json({ ...round, steps: round.steps.map((step) => ({ ...step, text: "You lose" })) });
  };
  const table = await (await seatPlayer(server, { dealing })).open({ fetch: standingBetween({ onBet }) });
  expect(await failureOf(table.play(BET))).toMatchObject({ name: "VerificationError", field: "steps.0.text" });
});

test.each([30_000, -30_000])(
  "a device %i ms off bets at a shared table only if told to, and unproved",
  async (skewMs) => {
    const { open } = await seatPlayer(server, { table: await sharedTable(server, { game: "leisurely" }) });
    const { now } = Date;
    const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + skewMs);
    onTestFinished(() => clock.mockRestore());
    const table = await open();
    expect(await failureOf(table.play(BET))).toMatchObject({ name: "ClockError" });
    expect(table.state).toMatchObject({ clocksDiffer: true, bet: undefined, view: { round: 1 } });
    await (await open({ allowUntimedBets: true })).play(BET);
    const transcript = await table.transcript();
    expect(transcript.verdict.level).toBe("consistent");
    expect(savedCodes(transcript)).toContain("clocks-differ");
    expect(savedCodes(transcript)).not.toContain("accepted-in-time");
    expect(savedCodes(transcript)).not.toContain("late-acceptance");
  },
);

test("a key that first signs in mid-session warns, also across a reload, but not in a later session", async () => {
  const { open } = await seatPlayer(server, { dealing });
  await (await open()).play(BET);
  const { kid } = (await server.ops({ command: "rotateKeys" })).keys.at(-1);
  const table = await open();
  const round = await until(async () => {
    const played = await table.play(BET);
    return played.evidence.keys.keys.some((key) => key.kid === kid) && played;
  });
  expect(table.warnings).toMatchObject([{ code: "new-key", kid }]);
  expect(savedCodes(await table.transcript(round.shoe))).toContain("new-key");
  expect((await (await (await seatPlayer(server, { dealing })).open()).play(BET)).verdict.warnings).toEqual([]);
});
