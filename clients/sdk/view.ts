// A table's view is unsigned, so whatever in it the signed records determine is checked against them.

import { toIso } from "../../shared/calendar.ts";
import type { Next, Reveal, Round, TableView } from "../../shared/contract/answers.ts";
import type { Dealing, PayloadOf } from "../../shared/contract/records.ts";
import { dealingOf } from "../../shared/contract/records.ts";
import { DEFAULT_LOCK_SECONDS } from "../../shared/fairness/seal.ts";
import { requireFields, requireThat } from "../../shared/fairness/verify/mismatch.ts";
import { beaconOf } from "../../shared/fairness/verify/observe.ts";
import { InputError } from "../../shared/input-error.ts";
import { openBets } from "../../shared/rules/games.ts";
import { RESULT_LETTERS } from "../../shared/rules/roads.ts";
import { insist } from "./checker.ts";
import { offerIn } from "./saved.ts";

export type Hands = Pick<Round, "player" | "banker">;

const resultsOf = (coups: Pick<Round, "winner">[]): string =>
  coups.map(({ winner }) => RESULT_LETTERS[winner]).join("");

export function checkView(view: TableView, payload: PayloadOf<"offer">, coups: Pick<Round, "winner">[]): void {
  const {
    table: id,
    round,
    shoe,
    coup,
    commitment,
    remaining,
    currency,
    game,
    timelock,
    maxReturn,
    opposingBets,
  } = payload;
  const { name: _name, bets: _bets, ...shownGame } = view.game;
  const dealing = dealingOf(payload);
  const kind = dealing === "shared" ? "shared" : "private";
  insist("The table's view", view, () =>
    requireFields(
      { ...view, game: shownGame },
      {
        id,
        kind,
        dealing,
        timelock,
        // A version 1 offer cannot state these, so there they are only the service's word.
        ...(payload.version > 1 && { maxReturn, opposingBets }),
        round,
        shoe,
        coup,
        commitment,
        remaining,
        currency,
        game,
        limits: game.limits,
        openBets: openBets(game, coup),
        results: resultsOf(coups),
      },
      "the signed records give",
    ),
  );
}

/** The terms that a player will bet on. */
export interface Demands {
  dealing?: Dealing | readonly Dealing[] | undefined;
  allowUntimedBets?: boolean | undefined;
  signal?: AbortSignal | undefined;
  allowStandInBeacon: boolean;
  allowShortLock: boolean;
}

export function requireTerms(offer: string, { dealing, allowStandInBeacon, allowShortLock }: Demands): void {
  const payload = offerIn(offer);
  const offered = dealingOf(payload);
  if (!dealing && offered === "open")
    throw new InputError(
      'This table deals openly, so the house knows each result before it takes the bet. To bet here, pass dealing: "open" (or --dealing open). Otherwise ask for a sealed session.',
    );
  insist("The offer", { offer }, () => {
    const asked = [dealing ?? offered].flat();
    if (!asked.includes(offered))
      requireFields({ dealing: offered }, { dealing: asked.join(" or ") }, "the player asked for");
    // Whoever runs another beacon knows its rounds in advance.
    const isPublic = beaconOf(payload) !== "stand-in";
    requireThat(isPublic || allowStandInBeacon, "chain", "Its beacon is not the public drand quicknet.");
    // A house need only stall for as long as a lock lasts.
    const isLong = (payload.timelock?.seconds ?? DEFAULT_LOCK_SECONDS) >= DEFAULT_LOCK_SECONDS;
    requireThat(isLong || allowShortLock, "timelock.seconds", `Its locks last under ${DEFAULT_LOCK_SECONDS} s.`);
  });
}

/** A private table's view after a round or a reveal. */
export function viewAfter(
  view: TableView,
  answer: Round | Reveal,
  next: Next,
  coups: Pick<Round, "winner">[],
): TableView {
  if (!("winner" in answer)) return { ...view, ...next, results: "" };
  const minRoundSeconds = Math.max(view.game.minRoundSeconds, view.page?.safeguards?.minRoundSeconds ?? 0);
  return {
    ...view,
    ...next,
    results: resultsOf(coups),
    balance: answer.balance,
    bet: undefined,
    nextRoundAt: minRoundSeconds ? toIso(Date.parse(offerIn(next.offer).time) + minRoundSeconds * 1000) : undefined,
  };
}
