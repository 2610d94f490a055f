// The pages and the SDK on a partner's site, and what the browser lets out.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { startCheatingHouse } from "../support/cheating-house.js";
import {
  eventually,
  fileSavedBy,
  markOf,
  otherSite,
  playRound,
  press,
  resultOf,
  tabOpenedBy,
  textOf,
  useCasino,
} from "./browser.js";

const casino = useCasino();

/** Runs a script that has the built SDK's `openTable`, on another site than the service's. */
async function frontend(script) {
  const contents = `import { openTable } from "./dist/lib/client.js"; ${script}`;
  const resolveDir = fileURLToPath(new URL("../..", import.meta.url));
  const { outputFiles } = await build({ stdin: { contents, resolveDir }, bundle: true, format: "esm", write: false });
  const html = '<meta charset="utf-8"><script type="module" src="app.js"></script>';
  return casino.visit(await otherSite({ "/": html, "/app.js": outputFiles[0].text }));
}

test("a frontend on another origin plays a proved round with the built SDK", async () => {
  const { launchUrl } = await casino.session();
  const page = await frontend(`
    const table = await openTable(${JSON.stringify(launchUrl)});
    const round = await table.play({ banker: 2500 });
    const unchanged = (await table.refresh()) === (await table.refresh());
    const refusal = await table.play({ banker: 1000000 }).catch((error) => error.code);
    document.body.textContent = [round.verdict.level, round.verdict.signer, unchanged, refusal];`);
  await textOf(page, "body").toBe("proved,trusted,true,insufficient-balance");
});

test("a frontend on another origin preflights each address once, however often it calls", async () => {
  const house = await startCheatingHouse(casino.server.url);
  onTestFinished(house.stop);
  const { launchUrl, table } = await casino.session();
  const page = await frontend(`
    const table = await openTable(${JSON.stringify(launchUrl.replace(casino.server.url, house.url))});
    for (let call = 0; call < 5; call++) await Promise.all([table.refresh(), table.balance()]);
    document.body.textContent = "done";`);
  await textOf(page, "body").toBe("done");
  const calls = (end) => house.requests.filter(({ path }) => path.endsWith(end)).map(({ method }) => method);
  expect(calls("/balance")).toEqual(["OPTIONS", ...Array(5).fill("GET")]);
  expect(calls(table)).toEqual(["OPTIONS", ...Array(6).fill("GET")]);
});

test.each([
  ["with storage", "allow-same-origin"],
  ["without storage", ""],
])("the table works in a partner's sandboxed iframe, %s", async (_, more) => {
  const [session, another] = [await casino.session(), await casino.session({ game: "mini-baccarat" })];
  const sandbox = `allow-scripts allow-downloads allow-popups allow-popups-to-escape-sandbox ${more}`;
  const page = await casino.visit(
    await otherSite({
      "/": `<iframe sandbox="${sandbox}" width="1100" height="680" src="${session.launchUrl}"></iframe>`,
    }),
  );
  const frame = page.frameLocator("iframe");
  await playRound(frame, 1);
  expect(await resultOf(await tabOpenedBy(page, markOf(frame, 1)))).toContain(
    // A frame with no origin cannot show the verifier that the link is its own, so the verifier asks.
    more ? "Round 1 is proved." : "Did your own device save this?",
  );
  await press(frame, "Fairness");
  const { text } = await fileSavedBy(page, () => press(frame, "Download the transcript"));
  expect(JSON.parse(text).table).toBe(session.table);

  await page.locator("iframe").evaluate((iframe, src) => Object.assign(iframe, { src }), another.launchUrl);
  await textOf(frame, "#game-name").toBe("Mini baccarat");
});

test("the token travels only in the Authorization header, and reaches no log, link or file", async () => {
  const { launchUrl, token, table } = await casino.session();
  const page = await casino.visit();
  const requests = [];
  page.context().on("request", (request) => requests.push(request));
  await page.goto(launchUrl);
  await playRound(page, 1);
  const tab = await tabOpenedBy(page, markOf(page, 1));
  await resultOf(tab);
  expect(await tab.evaluate(() => [document.referrer, opener])).toEqual([`${casino.server.url}/play`, null]);
  await press(page, "Fairness");
  expect((await fileSavedBy(page, () => press(page, "Download the transcript"))).text).not.toContain(token);

  for (const request of requests) {
    const { authorization: _, ...headers } = await request.allHeaders();
    expect(JSON.stringify([request.url(), headers, request.postData()])).not.toContain(token);
  }
  await eventually(() => casino.server.logs()).toContain(table);
  expect(casino.server.logs() + casino.server.stderr()).not.toContain(token);
});

test.each(["play", "verify"])("the policy of /%s lets in no markup, style or other origin", async (name) => {
  const page = await casino.visit(`${casino.server.url}/${name}`);
  const blocked = await page.evaluateHandle(
    (elsewhere) => {
      const directives = new Set();
      addEventListener("securitypolicyviolation", (event) => directives.add(event.effectiveDirective));
      document.head.append(Object.assign(document.createElement("style"), { textContent: "body { color: red }" }));
      document.head.append(document.createElement("script"));
      document.head.lastChild.append("document.title = 'ran'");
      fetch(elsewhere).catch(() => {});
      try {
        document.body.innerHTML = "<b>markup</b>";
      } catch {}
      return directives;
    },
    await otherSite({ "/": "" }),
  );
  await eventually(() => blocked.evaluate((directives) => [...directives].sort())).toEqual([
    "connect-src",
    "require-trusted-types-for",
    "style-src-elem",
  ]);
  expect(await page.title()).not.toBe("ran");
  // This also shows that the other tests would notice a violation.
  expect(page.faults.splice(0).length).toBeGreaterThanOrEqual(3);
});
