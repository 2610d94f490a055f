import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { dollars, eventually, otherSite, press, textOf, useCasino } from "./browser.js";

const casino = useCasino({ sweepSeconds: 0 });

const told = async (page) =>
  (await page.locator("#events li").allTextContents()).map((text) => JSON.parse(text)).reverse();
const tableIn = (page) => page.frameLocator("iframe");

test("the sample site hears of a round, and can pause, deposit and renew with no reload", async () => {
  const page = await casino.visit(casino.server.casino, { viewport: { width: 1280, height: 900 } });
  const table = tableIn(page);
  await eventually(() => told(page)).toMatchObject([{ type: "ready" }, { type: "balance", balance: 100_000 }]);
  await textOf(table, "#brand").toBe("Sample Casino");

  await press(page, "Pause");
  await textOf(table, "#prompt").toBe("The casino has paused the game");
  await press(page, "Deposit 1,000");
  await textOf(table, "#balance").toBe(dollars(200_000));
  const [renewal] = await Promise.all([page.waitForResponse("**/launch"), press(page, "Renew the token")]);
  const { token } = await renewal.json();
  await press(page, "Resume");

  await table.locator("#spot-banker").click();
  const [bet] = await Promise.all([page.waitForRequest("**/opening"), press(table, "Deal")]);
  expect(bet.headers().authorization).toBe(`Bearer ${token}`);
  const { bets, balance } = await (await bet.response()).json();
  await eventually(async () => (await told(page)).filter(({ type }) => type !== "balance")).toEqual([
    { type: "ready" },
    { type: "round-started", round: 1, staked: bets.banker.stake },
    { type: "round-ended", round: 1, staked: bets.banker.stake, returned: bets.banker.returned },
  ]);
  await eventually(async () => (await told(page)).findLast(({ type }) => type === "balance").balance).toBe(balance);
});

test("a site that the session does not name hears nothing from its frame, and is not obeyed", async () => {
  const files = {};
  const [named, stranger] = [await otherSite(files), await otherSite(files)];
  const id = randomUUID();
  const request = {
    player: id,
    game: "punto-banco",
    currency: "USD",
    hostOrigin: new URL(named).origin,
    lobbyUrl: stranger,
  };
  const { launchUrl } = await casino.partner("PUT", `/v1/sessions/${id}`, request, "sandbox");
  files["/"] = `<script>heard = []; onmessage = ({ data }) => heard.push(data.type)</script>
    <iframe src="${launchUrl}" width="1100" height="700"></iframe>`;

  const visit = async (site) => {
    const page = await casino.visit(site);
    await textOf(tableIn(page), "#prompt").toBe("Place your bets");
    // Messages arrive in order, so by the echo the frame has had the command, and the page all that the frame said.
    await page
      .frames()[1]
      .evaluate(() =>
        addEventListener("message", ({ data }) => data === "ping" && parent.postMessage({ type: "echo" }, "*")),
      );
    await page.evaluate(() => {
      for (const message of [{ fairshoe: 1, type: "pause" }, "ping"]) frames[0].postMessage(message, "*");
    });
    await page.waitForFunction(() => heard.includes("echo"));
    return page;
  };
  const own = await visit(named);
  await textOf(tableIn(own), "#prompt").toBe("The casino has paused the game");
  expect(await own.evaluate(() => heard)).toContain("ready");

  const other = await visit(stranger);
  expect(await other.evaluate(() => heard)).toEqual(["echo"]);
  await tableIn(other).locator("#spot-banker").click();
  await press(tableIn(other), "Deal");
  await tableIn(other).locator("#last-check a").waitFor();
});

test("the helper hears only its own frame at the service's origin, and sends a token nowhere else", async () => {
  const page = await casino.visit(casino.server.casino);
  await eventually(async () => (await told(page)).length).toBe(2);
  const elsewhere = await otherSite({ "/": "<script>heard = []; onmessage = ({ data }) => heard.push(data)</script>" });
  const forged = { fairshoe: 1, type: "balance", balance: 1 };
  await page.evaluate((message) => postMessage(message, "*"), forged);

  const frame = page.frames()[1];
  await frame.goto(elsewhere.replace("localhost", "127.0.0.1"));
  await Promise.all([page.waitForResponse("**/launch"), press(page, "Renew the token")]);
  await page.evaluate(() =>
    addEventListener("message", ({ data, source }) => data === "ping" && source.postMessage("echo", "*")),
  );
  await frame.evaluate((message) => [message, "ping"].map((one) => parent.postMessage(one, "*")), forged);
  await frame.waitForFunction(() => heard.length > 0);
  expect(await frame.evaluate(() => heard)).toEqual(["echo"]);
  expect(await told(page)).toHaveLength(2);
});

test("a frame that reloads ends the round that it began, and takes a new token for an expired one", async () => {
  const page = await casino.visit(casino.server.casino, { viewport: { width: 1280, height: 900 } });
  const table = tableIn(page);
  await table.locator("#squeeze").click();
  await table.locator("#spot-banker").click();
  await Promise.all([page.waitForResponse("**/opening"), press(table, "Deal")]);
  const rounds = async () => (await told(page)).filter(({ round }) => round).map(({ type }) => type);
  await eventually(rounds).toEqual(["round-started"]);

  const problem = { type: "about:blank", title: "Expired", status: 401, code: "token-expired", detail: "Expired." };
  await page.route("**/v1/tables/**", (route) => route.fulfill({ status: 401, json: problem }));
  await page.frames()[1].evaluate(() => location.reload());
  await textOf(table, "#lobby [role=alert]").toContain("expired");
  await page.unrouteAll();
  await press(page, "Renew the token");
  // This site allows no skipping, so the cards may be face down again.
  await table.locator("#squeeze").click();
  await eventually(rounds).toEqual(["round-started", "round-ended"]);
});

test("the sample site keeps its money through a reload, and opens a new session once that one has closed", async () => {
  const page = await casino.visit(casino.server.casino);
  await textOf(tableIn(page), "#balance").toBe(dollars(100_000));
  const [deposit] = await Promise.all([page.waitForRequest("**/deposit"), press(page, "Deposit 1,000")]);
  await deposit.response();
  await page.reload();
  await textOf(tableIn(page), "#balance").toBe(dollars(200_000));
  await casino.partner("DELETE", `/v1/sessions/${deposit.postDataJSON().session}`);
  await page.reload();
  await textOf(tableIn(page), "#balance").toBe(dollars(100_000));
});
