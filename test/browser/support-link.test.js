// The link that a support agent sends to a player.
import { expect, test } from "vitest";
import { shared } from "../fairness/cases.js";
import { SIGNER } from "../support/house.js";
import { partnerAt } from "../support/seats.js";
import { backend } from "../support/sitting.js";
import { jwsOf } from "../support/verifying.js";
import { cardsOf, overflowOf, PHONE, resultOf, useCasino } from "./browser.js";

const casino = useCasino();

test("a round's url shows its cards on a phone, or that the bet was void", async () => {
  const { server } = casino;
  const player = await backend(server, "sandbox").seat("complainer");
  const round = await player.play();
  await server.wallet.fault("refuse", { call: "debit", times: 1 });
  await player.bet();
  const debits = (await server.wallet.calls("complainer")).filter(({ call }) => call === "debit");
  const visit = async ({ transactionId }) =>
    casino.visit((await partnerAt(server, "seamless").findRound(transactionId)).url, PHONE);

  const page = await visit(debits[0]);
  expect(await resultOf(page)).toContain("25.00");
  expect(await cardsOf(page, "player")).toEqual(round.player.cards);
  expect(await cardsOf(page, "banker")).toEqual(round.banker.cards);
  expect(await overflowOf(page)).toBeLessThanOrEqual(0);
  expect(await resultOf(await visit(debits[1]))).toMatch(
    /The bet was voided.*round 2 \(25.00 USD on Banker\) was voided on .*\d:\d\d.* wallet refused the stake. No stake was taken/s,
  );
});

test("the url of a shared bet that is not yet dealt shows the bet, and is not green", async () => {
  const page = await casino.visit(undefined, PHONE);
  await page.route("**/jwks.json", (route) => route.fulfill({ json: SIGNER.jwks }));
  await page.goto(`${casino.server.url}/verify#${jwsOf(shared()[1])}`);
  expect(await resultOf(page)).toMatch(
    /its result is not here.*\(1.00 USD on Player\) on .*took the stake.*waits for its beacon/s,
  );
  expect(await page.locator(".verdict.passed").count()).toBe(0);
});
