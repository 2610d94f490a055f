// The days that earlier releases played are in today's reports, with every field.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { startServer, temporaryFolder } from "../support/server.js";
import { backend, ok } from "../support/sitting.js";

const total = (rows, part) => rows.reduce((sum, row) => sum + Number(row[part]), 0);

async function checkBooks(house) {
  const get = (path) => ok(house.call("GET", path));
  for (const kind of ["rounds", "movements"]) {
    const rows = (await get(`/v1/records/${kind}`))[kind];
    for (const row of rows) expect((await get(`/v1/records/${kind}?session=${row.session}`))[kind]).toContainEqual(row);
  }
  const played = (await get("/v1/records/rounds")).rounds.filter(({ status }) => status !== "void");
  for (const day of new Set(played.map(({ time }) => time.slice(0, 10)))) {
    const rows = played.filter(({ time }) => time.startsWith(day));
    const { days, largestWins } = await get(`/v1/records/daily?from=${day}&by=bet`);
    expect([total(days, "staked"), total(days, "returned")]).toEqual([total(rows, "staked"), total(rows, "returned")]);
    for (const { expectedReturned, staked } of days) expect(expectedReturned / staked).toBeCloseTo(0.92, 0.7);
    for (const { roundId, returned } of largestWins)
      expect(rows.find((row) => row.roundId === roundId)).toMatchObject({ returned });
  }
  return played.length;
}

test.each(["format-1", "format-2"])("%s, before and after its days are added up again", async (format) => {
  const data = temporaryFolder();
  cpSync(join(fileURLToPath(new URL(`../fixtures/${format}`, import.meta.url)), "data"), data, { recursive: true });
  const server = await startServer({ data, sweepSeconds: 0 });
  onTestFinished(server.stop);
  const houses = ["sandbox", "sandbox-transfer"].map((partner) => backend(server, partner));
  for (const _ of ["before", "after"]) {
    const [seamless, transfer] = await Promise.all(houses.map(checkBooks));
    expect(seamless + transfer).toBeGreaterThan(1);
    await server.sweep();
  }
  await ok(server.call("POST", "/_local/migrate"));
  const pages = await Promise.all(houses.map((house) => ok(house.call("GET", "/v1/sessions"))));
  const sessions = pages.flatMap((page) => page.sessions);
  expect(sessions.filter(({ closedAt }) => closedAt).length).toBeGreaterThan(0);
  for (const { status, openedAt, lastPlayedAt = openedAt, closedAt } of sessions) {
    expect(closedAt !== undefined).toBe(status === "closed");
    expect([openedAt, lastPlayedAt, closedAt]).toEqual([openedAt, lastPlayedAt, closedAt].sort());
  }
});
