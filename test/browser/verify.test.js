import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { startDemo } from "../../clients/sdk/index.ts";
import { lockTo } from "../../shared/fairness/timelock.ts";
import { withValue } from "../fairness/cases.js";
import { beaconFor, payloadOf, randomHex, sealedBet } from "../support/crooked-house.js";
import { signerOf } from "../support/house.js";
import { seatPlayer } from "../support/seats.js";
import { holding, ok } from "../support/sitting.js";
import {
  barriersIn,
  cardsOf,
  dollars,
  fileSavedBy,
  markOf,
  overflowOf,
  PHONE,
  playRound,
  press,
  resultOf,
  tabOpenedBy,
  useCasino,
} from "./browser.js";

const casino = useCasino({ sweepSeconds: 0, lockSeconds: 12 });
const ON_DISK = pathToFileURL(fileURLToPath(new URL("../../dist/web/verify.html", import.meta.url))).href;
const MARKUP = '<img src=x onerror="alert(1)">';

const rounds = [];
let shoe;
let keys;

beforeAll(async () => {
  const table = await startDemo(casino.server.url, { dealing: "open" });
  table.setSeed(`${MARKUP} é`);
  while (rounds.length < 12) rounds.push(await table.play({ banker: 2500, playerPair: 100 }));
  await table.reveal();
  shoe = await table.transcript(1);
  keys = (await casino.server.call("GET", "/.well-known/jwks.json")).body;
});

const verifier = (options) => casino.visit(`${casino.server.url}/verify`, options);
const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
const gzipLink = (text) => `${casino.server.url}/verify#gzip=${gzipSync(text).toString("base64url")}`;

function changed(jws, change) {
  const parts = jws.split(".");
  const payload = JSON.parse(Buffer.from(parts[1], "base64url"));
  change(payload);
  return parts.with(1, Buffer.from(JSON.stringify(payload)).toString("base64url")).join(".");
}

async function paste(page, text) {
  await page.getByLabel("Paste a receipt").fill(text);
  await press(page, "Check");
  return resultOf(page);
}

async function vouch(page) {
  await press(page, "Yes, I saved it at the table");
  return resultOf(page);
}

async function choose(page, ...files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Choose a file")]);
  await chooser.setFiles(files);
  return resultOf(page);
}

describe("evidence", () => {
  test("a pasted receipt shows its cards, and is called consistent but not proved", async () => {
    const page = await verifier();
    const result = await paste(page, rounds[3].receipt);
    expect(result).toContain("It checks out");
    expect(result).toContain("Round 4 is consistent.");
    expect(result).toContain("signed by the house's published key");
    expect(await cardsOf(page, "player")).toEqual(rounds[3].player.cards);
    expect(await cardsOf(page, "banker")).toEqual(rounds[3].banker.cards);
  });

  test("a link needs no click, with a bare receipt or with the SDK's evidence", async () => {
    const page = await casino.visit(`${casino.server.url}/verify#${rounds[0].receipt}`);
    expect(await resultOf(page)).toContain("Round 1 is consistent.");
    expect(await paste(page, gzipLink(JSON.stringify(rounds[5].evidence)))).toContain("Round 6 is consistent.");
    expect(await vouch(page)).toMatch(/Round 6 is proved.*the house knew each result before it took the bet/s);
    const { text } = await fileSavedBy(page, () => press(page, "Save a copy"));
    expect(text).toBe(JSON.stringify(rounds[5].evidence));
  });

  test("a dropped transcript shows every coup and the five roads, also on a phone", async () => {
    const page = await verifier(PHONE);
    const dataTransfer = await page.evaluateHandle((text) => {
      const dragged = new DataTransfer();
      dragged.items.add(new File([text], "shoe.json"));
      return dragged;
    }, JSON.stringify(shoe.evidence));
    await page.dispatchEvent("body", "drop", { dataTransfer });
    expect(await resultOf(page)).toContain("All 12 rounds are consistent.");
    expect(await vouch(page)).toContain("All 12 rounds are proved.");
    const winners = await page.locator("tbody .tag").allTextContents();
    expect(winners.map((name) => name.toLowerCase())).toEqual(rounds.map(({ winner }) => winner));
    expect(await page.locator(".road").count()).toBe(5);
    expect(await page.locator(".road.beadPlate .mark").count()).toBe(12);
    expect(await overflowOf(page)).toBe(0);
    expect(await page.locator(".coups").evaluate((list) => list.scrollWidth - list.clientWidth)).toBe(0);
  });

  test("a failure says what differs, and shows no cards", async () => {
    const page = await verifier();
    const result = await paste(
      page,
      changed(rounds[1].receipt, ({ bets }) => Object.assign(bets.banker, { returned: 777 })),
    );
    expect(result).toMatch(/Round 2 does not check out.*receipt of round 2.*changed after it was signed/s);
    expect(result).toMatch(/Returned on Banker\s+Your copy\s+7.77 \w+\s+What the check gives/);
    expect(result).not.toContain("The house signed");
    expect(result).not.toContain("bets.banker");
    expect(await page.locator(".card").count()).toBe(0);
  });

  test("an edited card is named as a player would name it, with its round", async () => {
    const edited = structuredClone(rounds[4].evidence);
    edited.player.cards[0] = edited.player.cards[0] === "AS" ? "AH" : "AS";
    const result = await paste(await verifier(), JSON.stringify(edited));
    expect(result).toMatch(
      /Round 5 does not check out.*Player's card 1\s+Your copy\s+ace of \w+\s+The house's record\s+\w+ of \w+/s,
    );
    expect(result).not.toContain("player.cards");
  });

  test("an edited call, stake or signature is named with its round or shoe, and blames no one", async () => {
    const page = await verifier(PHONE);
    const { evidence } = rounds[4];
    const reveal = shoe.evidence.records.at(-1);
    for (const [edited, words] of [
      [
        withValue(evidence, "steps.1.text", "KD to Player"),
        /Round 5 does not.*dealer's call 2\s+Your copy\s+KD to Player/s,
      ],
      [
        withValue(evidence, "held.0.request.bets.banker", 9900),
        /Round 5 does not.*house's record\s+25.00 \w+\s+Your copy\s+99.00/s,
      ],
      [
        withValue(shoe.evidence, "records.13", `${reveal.slice(0, -1)}B`),
        /Shoe 1 does not.*reveals the seed of shoe 1/s,
      ],
      [[rounds[0].receipt, rounds[0].receipt].join("\n"), /Round 1 does not.*does not show that the house did wrong/s],
    ]) {
      const result = await paste(page, typeof edited === "string" ? edited : JSON.stringify(edited));
      expect(result).toMatch(words);
      expect(result).not.toContain("The house signed");
      expect(await overflowOf(page)).toBe(0);
    }
  });

  test("each check asks for the keys, so a new or revoked key is seen in an open page", async () => {
    const page = await casino.visit();
    let published = signerOf("a retired key").jwks;
    await page.route("**/jwks.json", (route) => (published ? route.fulfill({ json: published }) : route.abort()));
    await page.goto(`${casino.server.url}/verify`);
    await page.getByText("Using the keys that").waitFor();
    published = undefined;
    expect(await paste(page, rounds[0].receipt)).toContain("The keys may be out of date");
    published = keys;
    expect(await paste(page, rounds[0].receipt)).toMatch(/It checks out\s+Round 1/);
    published = withValue(keys, "keys.0.revokedAt", "2024-01-01T00:00:00Z");
    await paste(page, rounds[0].receipt);
    expect(await page.locator(".verdict.warning").textContent()).toContain("was revoked");
    published = signerOf("another house").jwks;
    expect(await paste(page, rounds[0].receipt)).toContain("not signed with this house's keys");
  });

  test("a record of a later version needs a newer verifier, and is not called false", async () => {
    const page = await verifier();
    expect(
      await paste(
        page,
        changed(rounds[1].receipt, (payload) => Object.assign(payload, { version: 99 })),
      ),
    ).toContain("This needs a newer verifier");
    expect(await page.locator(".verdict.failed").count()).toBe(0);
  });

  test("a verdict names its file, and Check never brings back an older one", async () => {
    const page = await verifier();
    expect(await choose(page, file("good.txt", rounds[0].receipt))).toMatch(/^Result for good.txt\s+It checks out/);
    for (const bad of [file("empty.json", ""), file("big.json", Buffer.alloc(21e6))]) {
      const refusal = await choose(page, bad);
      expect(refusal).toContain(`Result for ${bad.name}\n\nThis cannot be checked`);
      await press(page, "Check");
      expect(await resultOf(page)).toBe(refusal);
    }
  });

  test("a link is checked whatever text follows it, and at /verify/ too", async () => {
    const link = gzipLink(JSON.stringify(rounds[5].evidence));
    const page = await casino.visit(`${link.replace("/verify", "/verify/")}Thanks%0ABob`);
    expect(await resultOf(page)).toContain("Round 6 is consistent.");
    for (const after of ["\nIs this right", "\nA\nSent from my phone {sic}", "\n--\nAAA Casino"])
      expect(await paste(page, link + after)).toContain("Round 6 is consistent.");
  });

  test("keys that could not be fetched are said to be so, and are asked for again", async () => {
    const page = await casino.visit();
    await page.route("**/jwks.json", (route) => route.abort());
    await page.goto(`${casino.server.url}/verify#${rounds[0].receipt}`);
    expect(await resultOf(page)).toContain("the house's keys could not be fetched");
    await page.unroute("**/jwks.json");
    await press(page, "Check");
    expect(await resultOf(page)).toContain("It checks out");
  });

  test("a client seed stays text", async () => {
    const page = await verifier();
    await paste(page, rounds[0].receipt);
    expect(await page.locator("#result").textContent()).toContain(MARKUP);
    expect(await page.locator("img").count()).toBe(0);
  });

  test("files as people save them give the same result as a clean one", async () => {
    const json = JSON.stringify(rounds[2].evidence, null, 2);
    const wrapped = rounds[2].receipt.replace(/.{72}/g, "$&\r\n");
    const page = await verifier();
    for (const [clean, ...saved] of [
      [json, `\ufeff${json.replaceAll("\n", "\r\n")}`, `\`\`\`json\n${json}\n\`\`\``],
      [
        gzipLink(json),
        `See:\r\n> <${gzipLink(json).replace(/.{72}/g, "$&\r\n> ")}>\r\n\r\nThanks`,
        `“${gzipLink(json)}”`,
      ],
      [
        rounds[2].receipt,
        wrapped,
        `My receipt:\n\n${wrapped.replace(/^/gm, "> ")}\n\nThanks`,
        `“${rounds[2].receipt}”`,
      ],
    ]) {
      const expected = await choose(page, file("saved.txt", clean));
      expect(expected).toContain("It checks out");
      for (const content of saved) expect(await choose(page, file("saved.txt", content))).toBe(expected);
    }
  });

  test("what is no evidence gets a message that names the cause", async () => {
    const page = await verifier();
    expect(await paste(page, "")).toContain("nothing to check yet");
    expect(await paste(page, "hello")).toContain("There is no receipt");
    expect(await paste(page, JSON.stringify(rounds[0].evidence).slice(0, 200))).toContain("This is cut short");
    expect(await paste(page, rounds[0].receipt.slice(0, 600))).toContain("This is cut short");
    expect(await paste(page, gzipLink(JSON.stringify(shoe.evidence)).slice(0, 900))).toContain("cut short");
    expect(await paste(page, gzipLink(" ".repeat(50e6)))).toContain("more than any transcript");
    expect(await choose(page, file("empty.json", ""))).toContain("empty.json is empty");
    const { launchUrl } = (await seatPlayer(casino.server, { dealing: "sealed" })).session;
    expect(await paste(page, launchUrl)).toContain("This is a web address");
    const picture = { name: "round.png", mimeType: "image/png", buffer: await page.screenshot() };
    expect(await choose(page, picture)).toContain("This is a picture");
    for (const encoding of ["utf16le", "latin1"])
      expect(
        await choose(page, file("saved.json", Buffer.from(JSON.stringify(rounds[0].evidence), encoding))),
      ).toContain("saved.json is not UTF-8 text. Save it as UTF-8");
    expect(await choose(page, file("a", rounds[0].receipt), file("b", rounds[1].receipt))).toContain(
      "one round or shoe at a time",
    );
  });
});

test("the file works from disk with no network, and trusts only keys that the player gives", async () => {
  const page = await casino.visit(undefined, { offline: true });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(ON_DISK);
  const saved = file("shoe.json", JSON.stringify(shoe.evidence));
  expect(await choose(page, saved)).toContain("the signer is unknown");
  expect(await choose(page, file("jwks.json", JSON.stringify(keys)))).toContain("It checks out");
  const giving = (jwks) => choose(page, saved, file("jwks.json", JSON.stringify(jwks)));
  expect(await giving(signerOf("a retired key").jwks)).toContain("The keys may be out of date");
  expect(await page.locator(".verdict.failed").count()).toBe(0);
  expect(await giving(withValue(keys, "keys.0.kid", "another"))).toContain("is not the house's keys");
  expect(await paste(page, JSON.stringify(keys))).toContain("It checks out");
  expect(requests).toEqual([ON_DISK]);
});

test("the table's own link and file prove a round, and the same link from elsewhere asks first", async () => {
  const { page } = await casino.sitDown();
  await playRound(page, 1);
  const tab = await tabOpenedBy(page, markOf(page, 1));
  expect(await resultOf(tab)).toContain("Round 1 is proved.");
  const sent = await casino.visit(tab.url());
  expect(await resultOf(sent)).toMatch(/Round 1 is consistent.*Did your own device save this/s);

  await press(page, "Fairness");
  const { text } = await fileSavedBy(page, () => press(page, "Download the transcript"));
  await tab.goto(`${casino.server.url}/verify`);
  expect(await choose(tab, file("shoe.json", text))).toContain("Round 1 is proved.");
  expect(await choose(sent, file("shoe.json", text))).toContain("Round 1 is consistent.");
});

test("a language may be written with an underscore", async () => {
  const page = await casino.visit(`${casino.server.url}/verify?lang=zh_TW#${rounds[0].receipt}`);
  expect(await resultOf(page)).toContain("驗證通過");
});

test("the page offers the offline verifier and the keys as files", async () => {
  const page = await verifier();
  const saved = (name) => fileSavedBy(page, () => page.getByRole("link", { name }).click());
  expect((await saved("Save the verifier")).text).toBe(readFileSync(new URL(ON_DISK), "utf8"));
  expect(JSON.parse((await saved("Save the house's keys")).text)).toEqual(keys);
});

test("an acceptance with its seed or its beacon says what the house owes", async () => {
  const { server } = casino;
  const page = await verifier();
  const seat = holding(server, (await seatPlayer(server, { dealing: "sealed" })).session);
  const seed = randomHex(32);
  // One of these bets returns something, whatever the cards.
  const bet = sealedBet(payloadOf((await seat.view()).offer), { banker: 2500, player: 2500 }, seed);
  bet.seal.lock = await lockTo(server.beacon.chain, bet.seal.beaconRound, Buffer.from(seed, "hex"));
  const acceptance = await ok(seat.call("POST", "/bets", bet));
  const round = await ok(seat.call("POST", "/rounds/1/opening", { clientSeed: seed }));
  const owes = `Unless it has paid, the house owes ${dollars(round.bets.banker.returned + round.bets.player.returned)} for round 1`;

  const settled = await paste(page, round.receipt);
  expect([settled.match(/stand-in/g).length, await page.locator(".verdict.passed").count()]).toEqual([1, 1]);
  expect(await paste(page, acceptance.accepted)).toContain(`beacon ${bet.seal.beaconRound}`);
  const open = async (text) => {
    await page.getByLabel("The bet's seed, or its beacon").fill(text);
    await press(page, "Check");
    return resultOf(page);
  };
  expect(await open(randomHex(32))).toContain("belongs to no sealed bet");
  expect(await open(seed.slice(1))).toContain("A seed has 64 characters");
  expect(await open(` ${seed.toUpperCase()}`)).toContain(owes);
  expect(await cardsOf(page, "player")).toEqual(round.player.cards);
  const drand = {
    round: bet.seal.beaconRound,
    randomness: randomHex(32),
    signature: await beaconFor(server, bet.seal),
  };
  const byBeacon = await open(JSON.stringify(drand));
  expect(byBeacon).toContain(owes);
  expect(byBeacon).not.toContain("provided that");
  expect(await paste(page, rounds[0].receipt)).toContain("It checks out");
  expect(await page.getByLabel("The bet's seed, or its beacon").inputValue()).toBe("");
});

test("an accessibility checker finds nothing serious in a round, a shoe, a failure or a refusal", async () => {
  const page = await verifier(PHONE);
  const edited = { ...rounds[0].evidence, balance: 1 };
  for (const evidence of [rounds[0].evidence, shoe.evidence, edited, {}]) {
    await choose(page, file("saved.json", JSON.stringify(evidence)));
    await page.locator("details").evaluateAll((all) => all.map((one) => one.setAttribute("open", "")));
    expect(await barriersIn(page)).toEqual([]);
  }
});

describe("dealing again", () => {
  async function deal(page, fields) {
    for (const [id, text] of Object.entries(fields)) await page.locator(`#${id}`).fill(text);
    await press(page, "Deal again");
    return resultOf(page);
  }
  const isGreen = async (page) => (await page.locator(".verdict.passed").count()) === 1;

  test("typed seeds give the cards, but no green, since nothing was compared", async () => {
    const page = await verifier();
    await page.getByText("Deal a shoe again from its seed").click();
    const seed = ` ${shoe.seed.toUpperCase()} `;
    for (const { commitment, coup } of [rounds[0], rounds[11].next])
      expect(await deal(page, { seed, commitment })).toContain(`commitment for coup ${coup} of`);
    expect(await isGreen(page)).toBe(true);

    const seeds = `${rounds.map(({ entropy }) => entropy).join("\n")}\n`;
    expect(await deal(page, { "client-seeds": seeds })).toMatch(
      /matches the commitment\s+The cards below were not compared/,
    );
    expect(await isGreen(page)).toBe(false);
    expect(await page.locator("tbody .small-hand b").allTextContents()).toEqual(
      rounds.flatMap(({ player, banker }) => [`${player.total}`, `${banker.total}`]),
    );
    expect(await deal(page, { commitment: "0".repeat(64) })).toContain("does not match the commitment");
    expect(await deal(page, { commitment: seed })).toContain("The seed is in both boxes");
    expect(await deal(page, { seed: shoe.seed.slice(1) })).toContain("has 63 characters");
  });

  test("a checked transcript fills the form in, and the new deal is compared with it", async () => {
    const page = await verifier();
    await choose(page, file("shoe.json", JSON.stringify(shoe.evidence)));
    await press(page, "Deal this shoe again");
    expect(await resultOf(page)).toMatch(/These are the cards that were dealt.*12 of 12/s);
    expect(await isGreen(page)).toBe(true);
    const seeds = rounds.map(({ entropy }) => entropy);
    expect(await deal(page, { "client-seeds": seeds.with(6, "other").join("\n") })).toContain("transcript at coup 7");
    await page.locator("#decks").selectOption("6");
    expect(await deal(page, { "client-seeds": seeds.join("\n") })).toContain("These are not the cards that were dealt");
    expect(await isGreen(page)).toBe(false);
  });
});
