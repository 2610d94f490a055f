// The rules of the chips and of what a result is called, on the state alone.
import { describe, expect, test } from "vitest";
import { screenOf } from "../../clients/web/play/screen/screen.ts";
import { denominations } from "../../clients/web/play/state/chips.ts";
import { openingState } from "../../clients/web/play/state/state.ts";
import { update } from "../../clients/web/play/state/update.ts";
import { BUILT_IN_GAMES, fullShoe, openBets, playCoup, settle, stepsOf } from "../../shared/rules/index.ts";
import { speakInTest } from "../support/words.js";

await speakInTest("play");

const [game] = BUILT_IN_GAMES;
const currency = { code: "USD", decimals: 2 };
const VIEW = {
  kind: "private",
  status: "open",
  wallet: "transfer",
  game,
  currency,
  limits: game.limits,
  openBets: openBets(game, 1),
  round: 1,
  shoe: 1,
  coup: 1,
  remaining: fullShoe(8),
  offer: "offer",
  results: "",
  seat: 1,
  balance: 100_000,
};

const following = (state, ...events) => events.reduce((before, event) => update(before, event, 0), state);
const edits = (...all) => all.map((edit) => ({ type: "edit", edit }));
const tableWith = (view, bet) => ({ view: { ...VIEW, ...view }, bet, findings: [], warnings: [] });
const sitting = (view) => openingState({ table: tableWith(view), access: "play", now: 0 });
const noticesIn = (state) => screenOf(state).notices.map(({ text }) => text);

/** The state once these cards have settled these stakes. */
function played(stakes, cards, nextView) {
  const left = cards.split(" ");
  const coup = playCoup(game.rule, () => left.shift());
  const verdict = { warnings: [], findings: [], records: [] };
  const round = { ...coup, status: "dealt", round: 1, burned: [], currency, verdict };
  Object.assign(round, { steps: stepsOf(game.rule, coup, []), bets: settle(game, stakes, coup) });
  const bet = { round: 1, bets: stakes };
  const table = tableWith({ round: 2, coup: 2, ...nextView }, { ...bet, stage: "settled", result: round });
  return following(
    sitting(),
    { type: "confirm" },
    { type: "heard", table: tableWith({}, { ...bet, stage: "drafted" }) },
    { type: "heard", table },
    { type: "seen", table, ended: [round] },
    { type: "hurry" },
  );
}

const BANKER_WINS = "2C 4D 3C 5D";
const TIE = "4C 4D 5C 5D";

describe("a result", () => {
  test.each([
    [{ banker: 2500 }, BANKER_WINS, "You win 23.75 USD, after 1.25 USD commission", true],
    [{ banker: 2500 }, TIE, "Stake returned", false],
    [{ player: 2850, banker: 3000 }, BANKER_WINS, "You break even, after 1.50 USD commission", false],
    [{ player: 5000, small: 100 }, BANKER_WINS, "You lose 48.50 USD", false],
  ])("of %o on %s reads %s, and only a gain is celebrated", (stakes, cards, text, isGain) => {
    const { cloth, spots } = screenOf(played(stakes, cards));
    expect(cloth.payout).toEqual({ text, isGain });
    expect(spots.some(({ looks }) => looks.won)).toBe(isGain);
  });

  test("leaves no chips on the cloth or in a label, and its figures go with the next chip", () => {
    const state = played({ banker: 2500 }, BANKER_WINS);
    const banker = (shown) => screenOf(shown).spots.find(({ bet }) => bet === "banker");
    expect(banker(state)).toMatchObject({ stake: 0, result: "+23.75", spoken: "" });
    expect(banker(following(state, ...edits({ add: "tie" }))).result).toBe("");
  });
});

describe("the chips", () => {
  test("come back when Clear is undone", () => {
    const state = following(sitting(), ...edits({ add: "tie" }, { add: "banker" }, "clear", "undo"));
    expect(screenOf(state).texts.staked).toBe("50.00 USD");
  });

  test("name every bet that Repeat leaves out, and the sum of the side bets that it stakes", () => {
    const stakes = { banker: 2500, small: 100, big: 200 };
    expect(screenOf(following(played(stakes, TIE), ...edits("repeat"))).texts["side-stake"]).toBe(
      "3.00 USD on side bets",
    );
    const late = following(played(stakes, TIE, { openBets: openBets(game, 61) }), ...edits("repeat"));
    expect(noticesIn(late)).toEqual([expect.stringContaining("Small and Big")]);
    expect(noticesIn(following(late, ...edits({ add: "banker" })))).toEqual([]);
  });

  test("count in one sentence the many bets that Double cannot double", () => {
    const full = edits(...Object.keys(game.limits).map((add) => ({ add })), ...Array(12).fill("double"));
    expect(noticesIn(following(sitting({ balance: 1e9 }), ...full))).toEqual([
      `${Object.keys(game.limits).length} bets were changed to fit the table's limits.`,
    ]);
  });

  test.each([
    [{ opposingBets: false }, "not both"],
    [{ maxReturn: 5000 }, "more than 50.00 USD"],
  ])("keep to the table's rule %o", (rule, words) => {
    const state = following(
      sitting(rule),
      ...edits({ add: "banker" }, { add: "player" }, { add: "banker" }, { add: "player" }),
    );
    expect(noticesIn(state)).toEqual([expect.stringContaining(words)]);
  });

  test.each([
    [2500, 1_000_000, undefined, [2500, 5000, 10_000, 25_000, 50_000, 100_000]],
    [500, 50_000, undefined, [500, 1000, 2500, 5000, 10_000, 25_000]],
    [2500, 1_000_000, 100, [100, 500, 2500, 10_000, 50_000, 250_000]],
    [300_000, 600_000, 1, [1, 5, 300_000]],
    [700, 700, undefined, [700]],
  ])("suit limits of %i to %i, with side bets from %s", (min, max, sideMin, chips) => {
    expect(denominations({ player: { min, max }, ...(sideMin && { big: { min: sideMin, max } }) })).toEqual(chips);
  });
});

test("a demo that has expired says so before any bet, and offers a new one", () => {
  const { texts, notices } = screenOf({ ...sitting({ expiresAt: new Date(0).toISOString() }), access: "demo" });
  expect(texts.prompt).toBe("This table has closed");
  expect(notices).toMatchObject([{ text: "This demo table has expired.", actions: [{}, { kind: "new-demo" }] }]);
});

test("a history link takes no chips, and asks for no money", () => {
  const state = following({ ...sitting({ wallet: "seamless" }), access: "read" }, ...edits({ add: "banker" }));
  expect([state.slip, noticesIn({ ...sitting({ balance: 0 }), access: "read" })]).toEqual([[], []]);
});
