// What to tell the page that frames this one. It hears of a result no sooner than the player does.
import { totalStake } from "../../../shared/rules/index.ts";
import type { FrameEvent } from "../../sdk/index.ts";
import type { Note } from "../parts/note.ts";
import { betInPlay } from "./state/bet.ts";
import { isTurning, shownFacts } from "./state/deal.ts";
import type { State } from "./state/state.ts";

const TOKEN_WARNING_MS = 60_000;

/** The function that it returns takes each state, with the time at which the token expires. */
export function hostNews(
  tell: (event: FrameEvent) => void,
  unended: Note<{ round: number; staked: number }>,
): (state: State, expiresAt?: number) => void {
  // The host is owed the end of a round that began before a reload.
  let started = unended.read();
  let toldBalance: number | undefined;
  let toldExpiry: number | undefined;
  tell({ type: "ready" });

  return (state, expiresAt) => {
    const bet = betInPlay(state);
    const { purse, view, nets, countedThrough } = shownFacts(state);
    if (started && bet?.round !== started.round && !isTurning(state)) {
      // At a private table, another tab may have played the round of a refused bet.
      const net = state.bet?.stage === "refused" && view.kind === "private" ? 0 : nets[started.round];
      if (net !== undefined || countedThrough >= view.round - 1) {
        tell({ type: "round-ended", ...started, returned: started.staked + (net ?? 0) });
        started = undefined;
        unended.write(started);
      }
    }
    if (bet?.round && !started) {
      started = { round: bet.round, staked: totalStake(bet.bets) };
      unended.write(started);
      tell({ type: "round-started", ...started });
    }
    if (purse.balance !== undefined && purse.balance !== toldBalance) {
      toldBalance = purse.balance;
      tell({ type: "balance", balance: purse.balance, currency: view.currency });
    }
    if (expiresAt && expiresAt !== toldExpiry && state.now >= expiresAt - TOKEN_WARNING_MS) {
      toldExpiry = expiresAt;
      tell({ type: "token-expiring", expiresAt: new Date(expiresAt).toISOString() });
    }
  };
}
