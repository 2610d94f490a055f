// What an earlier release's SDK stored in mid-bet, in the hands of this one.
import { describe, expect, onTestFinished, test } from "vitest";
import { falseLock, refusal, standingBetween } from "../support/crooked-house.js";
import { failureOf, memoryStorage, seatPlayer } from "../support/seats.js";
import { BET } from "./operator.js";
import { CURRENT, LAST_RELEASE, RELEASES, replace } from "./releases.js";

describe.each(RELEASES)("a tab's journal of $name", (release) => {
  const kinds = release === LAST_RELEASE ? ["open", "sealed"] : ["open"];

  test.each(kinds)("opens whole, and its pending %s bet is finished and proved", async (dealing) => {
    const older = await release.serve();
    onTestFinished(older.kill);
    const { session, storage } = await seatPlayer(older, { dealing: dealing === "open" ? undefined : dealing });
    const options = { storage, lastingStorage: memoryStorage(), makeLock: falseLock, retries: 0 };
    const hooks = {};
    const fetch = (...call) => standingBetween(hooks)(...call);
    const old = await (await release.load("client")).openTable(session.launchUrl, { ...options, fetch });
    old.setSeed("lucky eight");
    await old.play(BET);
    hooks[dealing === "open" ? "onBet" : "onOpening"] = () => refusal("unavailable");
    await failureOf(old.play(BET));

    const server = await replace(older, CURRENT);
    onTestFinished(server.stop);
    const table = await (await CURRENT.load("client")).openTable(session.launchUrl, options);
    expect(await table.resume()).toMatchObject({ round: 2, verdict: { level: "proved" } });
    expect((await table.transcript()).verdict).toMatchObject({ level: "proved", provedRounds: [1, 2] });
    expect([table.typedSeed, storage.items.size]).toEqual(["lucky eight", 0]);
    expect(table.warnings.filter(({ code }) => code !== "stand-in-beacon")).toEqual([]);
  });
});
