// The back office, as a casino's support and finance staff use it.
import { parse } from "csv-parse/sync";
import { beforeAll, expect, test } from "vitest";
import { withoutApostrophe } from "../../shared/csv.ts";
import { payloadOf, sealedBet } from "../support/crooked-house.js";
import { backend, ok } from "../support/sitting.js";
import {
  barriersIn,
  eventually,
  fileSavedBy,
  otherSite,
  overflowOf,
  PHONE,
  press,
  resultOf,
  tabOpenedBy,
  textOf,
  useCasino,
} from "./browser.js";

const MARKUP = '<img src=x onerror="alert(1)">';
const PLAYERS = [MARKUP, "=HYPERLINK(1)", "王小明", "007", "a/b#c&d"];
const casino = useCasino({ sweepSeconds: 0 });

let server, house;
beforeAll(async () => {
  ({ server } = casino);
  house = backend(server, "sandbox");
  for (const [at, player] of PLAYERS.entries()) {
    const seat = await house.seat(`visit-${at}`, { player });
    await seat.play({ banker: 2500, tie: 2500 });
    if (at === 0) await server.wallet.fault("garbage", { call: "debit", times: 2 });
    if (at === 1) await server.wallet.fault("refuse", { call: "debit", times: 1 });
    await seat.bet({ player: 5000 });
    await server.wallet.clear();
    await ok(house.call("DELETE", `/v1/sessions/visit-${at}`));
  }
  await ok(
    house.call("PUT", "/v1/stops", { scope: "player", target: MARKUP, stopped: true, reason: "<b>Own wish</b>" }),
  );
  for (const _ of [1, 2]) await server.sweep();
});

const open = (page, name) => page.getByRole("link", { name, exact: true }).click();
const alertOf = (page) => textOf(page, "[role=alert]");

async function signIn(page, key) {
  await page.getByLabel("Read key").fill(key);
  await press(page, "Sign in");
}

async function search(page, id) {
  await page.getByRole("searchbox").fill(id);
  await press(page, "Search");
}

test("a complaint about a voided bet is answered from the player's id", async () => {
  const page = await casino.visit(server.offices.sandbox);
  await search(page, MARKUP);
  expect(page.url()).not.toContain("fsk_");
  await page.getByRole("row", { name: "Void" }).getByRole("link").click();
  await textOf(page, "#story").toMatch(
    /50\.00 USD was voided, because the wallet gave no clear answer.*confirmed the rollback/,
  );
  const calls = await page.getByRole("region", { name: "Wallet calls" }).innerText();
  expect(calls).toMatch(/Debit.*No clear answer[\s\S]*Rollback.*Confirmed by the wallet/);
  expect(await page.getByRole("link", { name: MARKUP }).count()).toBe(1);
  expect(await barriersIn(page)).toEqual([]);
  expect(await resultOf(await tabOpenedBy(page, page.getByRole("link", { name: "Open" })))).toMatch(/called off|void/i);

  await search(page, ` ${/\S+-rollback/.exec(calls)} `);
  await textOf(page, "#story").toContain("was voided");
  await open(page, "visit-0");
  await open(page, "Round 1");
  await textOf(page, "#story").toContain("The player staked 50.00 USD");
  expect(await page.getByRole("img", { name: / of / }).count()).toBeGreaterThanOrEqual(4);
  await page.reload();
  await textOf(page, "#story").toContain("confirmed the credit");
  expect(await page.evaluate(() => [localStorage.length, document.cookie])).toEqual([0, ""]);
});

test("any player's id is found, and another partner finds none of them", async () => {
  const [page, other] = [
    await casino.visit(server.offices.sandbox),
    await casino.visit(server.offices["sandbox-transfer"]),
  ];
  for (const [at, player] of PLAYERS.entries()) {
    await search(page, player);
    await page.getByRole("link", { name: `visit-${at}` }).waitFor();
  }
  const [{ roundId }] = (await ok(house.call("GET", "/v1/records/rounds"))).rounds;
  for (const id of ["007", "visit-0", roundId, ".."]) {
    await search(other, id);
    await textOf(other, ".notice").toContain(`has the id ${id}.`);
  }
  await other.getByRole("heading", { name: "No rounds in the reports yet" }).waitFor();
  expect(await barriersIn(other)).toEqual([]);
});

test("the downloads keep every id as text, and add up to the report and to the wallet's ledger", async () => {
  const page = await casino.visit(server.offices.sandbox, { timezoneId: "Asia/Kathmandu" });
  await open(page, "Downloads");
  const sheet = async (name) => {
    const { text } = await fileSavedBy(page, () => press(page, `Download ${name}`));
    expect(text[0]).toBe("\ufeff");
    return parse(text, { columns: true, bom: true });
  };
  const cents = (rows, column) => rows.reduce((sum, row) => sum + Math.round(100 * row[column]), 0);
  const [rounds, movements] = [await sheet("rounds"), await sheet("money movements")];
  const written = [...new Set(rounds.map(({ Player }) => Player))];
  expect(written.map(withoutApostrophe)).toEqual(PLAYERS);
  expect(written).toEqual(expect.arrayContaining(["'=HYPERLINK(1)", "'007", "王小明"]));

  const moved = (await server.wallet.ledger()).reduce((sum, entry) => sum + entry.moved, 0);
  expect([cents(movements, "Amount"), cents(rounds, "Revenue") + moved]).toEqual([moved, 0]);
  expect([rounds.length, cents(rounds, "Voided stake")]).toEqual([10, 10_000]);
  for (const totals of [await sheet("totals by game"), await sheet("totals by bet")])
    for (const column of ["Staked", "Returned", "Revenue"]) expect(cents(totals, column)).toBe(cents(rounds, column));
});

test("each screen shows what is there, fits a phone, and has no serious barrier", async () => {
  const seat = await house.seat("here", { player: "王小明" });
  await server.wallet.fault("error", { call: "credit" });
  await seat.play();
  const page = await casino.visit(server.offices.sandbox, PHONE);
  const screens = {
    Now: /Payments that are owed.*王小明Credit.*Who is seated.*王小明here.*<img src=x.*<b>Own wish<\/b>/,
    Reports: /Rounds8Staked400\.00 USD.*Luck allows/,
    Downloads: /Download totals by bet/,
    Changes: /Set stopplayer <img src=x.*Create partner/,
  };
  for (const [screen, text] of Object.entries(screens)) {
    await open(page, screen);
    await textOf(page, "main").toMatch(text);
    expect([screen, await overflowOf(page), await barriersIn(page)]).toEqual([screen, 0, []]);
  }
  await open(page, "Search");
  await search(page, "王小明");
  await page.getByRole("link", { name: "visit-2" }).waitFor();
  expect([await overflowOf(page), await barriersIn(page)]).toEqual([0, []]);
  await server.wallet.clear();
});

test("a stake that the wallet refused is not called owed while its rollback fails", async () => {
  const player = "refused-player";
  const seat = await house.seat("refused", { player });
  await server.wallet.fault("refuse", { call: "debit", player });
  await server.wallet.fault("error", { call: "rollback", player });
  await seat.bet();
  const page = await casino.visit(server.offices.sandbox);
  await open(page, "Now");
  await page.getByRole("row", { name: /refused-player.*nothing was taken/ }).waitFor();
  expect((await ok(house.call("GET", "/v1/sessions/refused"))).owed).toBe(0);
  await server.wallet.clear();
});

test("a bet that was accepted and never opened is found from the player's id", async () => {
  const seat = await house.seat("cut-off", { player: "cut-off-player", dealing: "sealed" });
  await ok(
    seat.call("POST", "/bets", sealedBet(payloadOf((await seat.view()).offer), { banker: 2500 }, "ab".repeat(32))),
  );
  const page = await casino.visit(server.offices.sandbox);
  await search(page, "cut-off-player");
  await open(page, "Not yet decided");
  await textOf(page, "#story").toContain("25.00 USD is accepted");
  await open(page, "Now");
  await open(page, "25.00 USD");
  await textOf(page, "#story").toContain("25.00 USD is accepted");
});

test("a wrong key and one that can write are refused and not kept, and a retired one signs out", async () => {
  const page = await casino.visit(`${server.url}/office`);
  await signIn(page, "fsk_wrong");
  await alertOf(page).toContain("wrong, or has been retired");
  expect(await barriersIn(page)).toEqual([]);
  await signIn(page, server.apiKeys.sandbox);
  await alertOf(page).toContain("can move money");
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);

  const { apiKey } = await server.ops({ command: "addKey", partner: "sandbox", name: "Leaver", role: "read" });
  await signIn(page, ` ${apiKey} `);
  await textOf(page, "header").toContain("Leaver");
  await server.ops({ command: "retireKey", partner: "sandbox", keyId: "Leaver" });
  await eventually(async () => (await backend(server, apiKey).call("GET", "/v1/key")).status).toBe(401);
  await eventually(async () => {
    await page.evaluate(() => {
      location.hash = `screen=search&q=${Math.random()}`;
    });
    return page.getByRole("alert").allTextContents();
  }).toEqual([expect.stringContaining("retired")]);
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test("a failing service is never taken for an empty one, and saves no short file", async () => {
  const page = await casino.visit(server.offices.sandbox);
  await page.getByRole("searchbox").waitFor();
  const problem = { code: "internal", status: 500, detail: "Send the same request again.", requestId: "r-1" };
  await page.route("**/v1/**", (route) => route.fulfill({ status: 500, json: problem }));
  await search(page, "007");
  await alertOf(page).toContain("request id r-1");
  await page.unrouteAll();
  await press(page, "Try again");
  await page.getByRole("link", { name: "visit-3" }).waitFor();

  await page.route(/records\/rounds.*limit=500/, (route) => {
    const url = route.request().url();
    return url.includes("cursor") ? route.abort() : route.continue({ url: url.replace("limit=500", "limit=2") });
  });
  const files = [];
  page.on("download", (file) => files.push(file));
  await open(page, "Downloads");
  await press(page, "Download rounds");
  await textOf(page, ".notice").toContain("No file was saved. The service did not answer.");
  expect(files).toEqual([]);
});

test("no site can frame it", async () => {
  const page = await casino.visit(await otherSite({ "/": `<iframe src="${server.url}/office"></iframe>` }));
  expect(await page.frames()[1].locator("#office").count()).toBe(0);
  await eventually(() => page.faults.join()).toContain("frame-ancestors");
  page.faults.length = 0;
});
