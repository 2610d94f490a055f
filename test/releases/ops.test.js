// An ops script written for the last release must run as it did, and find every field that it read then.
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../support/server.js";
import { backend, until } from "../support/sitting.js";
import { CURRENT, LAST_RELEASE } from "./releases.js";

/** The path and type of each value, with all of a list's members under one path. */
function fieldsOf(value, path) {
  if (value === null || typeof value !== "object") return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, member]) =>
    fieldsOf(member, Array.isArray(value) ? `${path}[]` : `${path}.${key}`),
  );
}

/** Runs each ops command of one release, and gives the fields printed. */
async function runScript(build) {
  const server = await build.serve();
  onTestFinished(server.stop);
  const fields = [];
  const attempt = (words, ...rest) => build.cli([...words.split(" "), ...rest, "--json", "--url", server.url]);
  async function run(words, ...rest) {
    const { code, stdout, stderr } = await attempt(words, ...rest);
    expect(code, `${words}: ${stderr}`).toBe(0);
    const printed = JSON.parse(stdout);
    fields.push(...fieldsOf(printed, words));
    return printed;
  }

  const partner = backend(server, "sandbox");
  await partner.openTable("shared");
  await server.beacon.fault("down");
  await (await partner.seat("waiting", { table: "shared" })).play();

  const created = await run(
    "partner create acme --currencies USD:2 --games punto-banco --wallet-url",
    server.wallet.url,
  );
  await run("partner update acme --currencies USD:2,JPY:0,ETH:8");
  const { apiKey } = await run("partner rotate-key acme");
  await run("partner retire-key acme", created.partner.keys[0].id);
  await run("partner rotate-secret acme");
  await run("partner retire-secret acme");
  const owed = await backend(server, apiKey).seat("owed");
  await server.wallet.fault("error", { call: "credit" });
  await owed.play();

  await run("partner suspend acme --reason Late");
  expect((await run("partner list")).partners).toContainEqual(expect.objectContaining({ status: "suspended" }));
  await run("partner resume acme --reason Paid");
  await run("stop acme --game punto-banco --reason Review");
  await run("stop acme --player ann --reason Excluded");
  await run("resume acme --game punto-banco --reason Reviewed");
  expect((await run("stops acme")).stops).toMatchObject([{ scope: "player", target: "ann" }]);

  expect((await run("tables")).tables).toHaveLength(2);
  expect((await run("payments list --partner acme")).payments).toHaveLength(1);
  await server.wallet.clear();
  await run("payments retry acme", owed.table);
  await run("table end-shoe acme", owed.table);
  await run("table close acme", owed.table);
  // Ops may void a round only some seconds after its beacon was due.
  await until(() => server.ops({ command: "listTables" }).then(({ tables }) => isOverdue(tables)));
  await run("table void-round sandbox shared 1");

  await run("keys rotate");
  await run("keys revoke 1");
  await run("keys list");
  await run("restore list --worksheet", join(temporaryFolder(), "worksheet.csv"));
  await run("restore release acme");
  expect(await run("audit")).toMatchObject({ ok: true, rounds: 1 });
  expect(await attempt("partner rotate-key nobody")).toMatchObject({ code: 2, stdout: "" });
  return fields;
}

const isOverdue = (tables) => tables.some(({ beaconDueAt }) => Date.now() - Date.parse(beaconDueAt) > 10_000);

// One test runs about a hundred commands, so it gets more time than the others.
describe.each([LAST_RELEASE])("the ops commands of $name", { timeout: 600_000 }, (release) => {
  test("work on this release", async () => {
    const [then, now] = await Promise.all([runScript(release), runScript(CURRENT)]);
    expect(then.filter((field) => !now.includes(field))).toEqual([]);
  });
});
