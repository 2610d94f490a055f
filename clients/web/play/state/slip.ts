// The bets that the player is putting together. Nothing here is sent until they deal.
import {
  type BetName,
  betEntries,
  faultInSet,
  mapBets,
  type Stakes,
  totalStake,
} from "../../../../shared/rules/index.ts";
import type { Remark, State } from "./state.ts";

export type Edit = { add: BetName } | { remove: BetName } | "undo" | "clear" | "repeat" | "double";

export const stakesIn = ({ slip }: State): Stakes => slip.at(-1) ?? {};

function wantedBy(edit: Exclude<Edit, "undo">, state: State): Stakes {
  const stakes = stakesIn(state);
  if (edit === "clear") return {};
  if (edit === "repeat") return state.lastBets;
  if (edit === "double") return mapBets(stakes, (stake) => stake * 2);
  if ("remove" in edit) return { ...stakes, [edit.remove]: undefined };
  return { ...stakes, [edit.add]: (stakes[edit.add] ?? 0) + state.chip };
}

/** Fits the stakes to what the table takes on this coup. */
export function fitted({ facts: { view, purse }, slip }: State, wanted: Stakes): Pick<State, "slip" | "remarks"> {
  const stakes: Stakes = {};
  const remarks: Remark[] = [];
  for (const [bet, stake] of betEntries(wanted)) {
    const limit = view.limits[bet];
    if (!limit || !view.openBets.includes(bet)) {
      remarks.push({ kind: "closed", bet });
      continue;
    }
    const to = Math.min(Math.max(stake, limit.min), limit.max);
    if (to !== stake) remarks.push({ kind: to > stake ? "raised" : "lowered", bet, to });
    stakes[bet] = to;
  }
  const fault = faultInSet(view, stakes);
  if (fault) return { slip, remarks: [{ kind: fault.rule }] };
  const before = slip.at(-1) ?? {};
  const stake = totalStake(stakes);
  // A seamless wallet's balance can rise without our knowing, so only the wallet may refuse.
  if (view.wallet === "transfer" && stake > Math.max(purse.balance ?? 0, totalStake(before))) {
    return { slip, remarks: [{ kind: "uncovered", stake }] };
  }
  return { slip: JSON.stringify(stakes) === JSON.stringify(before) ? slip : [...slip, stakes], remarks };
}

export function edited(state: State, edit: Edit): Pick<State, "slip" | "remarks"> {
  return edit === "undo" ? { slip: state.slip.slice(0, -1), remarks: [] } : fitted(state, wantedBy(edit, state));
}
