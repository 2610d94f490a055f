import { InputError } from "../../../shared/input-error.ts";
import { bestReturn, faultInSet } from "../../../shared/rules/bet-sets.ts";
import { BET_NAMES, type BetName } from "../../../shared/rules/bets.ts";
import { faultInStakes } from "../../../shared/rules/games.ts";
import { formatAmount, parseAmount } from "../../../shared/rules/money.ts";
import type { Stakes, TableView } from "../../sdk/index.ts";

const NAMES = new Map<string, BetName>([
  ["p", "player"],
  ["b", "banker"],
  ["t", "tie"],
  ...BET_NAMES.map((name): [string, BetName] => [name.toLowerCase(), name]),
]);

/** Reads `banker 25, tie 5.50` or `b25 t5.50`, in the currency's major unit. */
export function readBets(line: string, view: TableView): Stakes {
  const { currency, game } = view;
  const stakes: Stakes = {};
  for (const [, word = "", rest = ""] of line.matchAll(/(?=.)([a-z][a-z\s-]*)?([^a-z]*)/gi)) {
    const name = NAMES.get(word.toLowerCase().replace(/[\s-]/g, ""));
    if (!name)
      throw new InputError(`${JSON.stringify((word || rest).trim().slice(0, 30))} is no bet or command. Type help.`);
    if (name in stakes) throw new InputError(`${name} is named twice.`);
    const amount = rest.replace(/^[\s:=$]+|[\s,;]+$/g, "");
    // A hyphen may join a bet's words, but one right before the amount is a minus sign.
    const stake = word.endsWith("-") ? undefined : parseAmount(amount, currency);
    if (stake === undefined) {
      const example = formatAmount(game.limits[name]?.min ?? 2500, currency);
      throw new InputError(`${name} needs a positive stake written like ${example}, with no thousands separator.`);
    }
    stakes[name] = stake;
  }
  const placed: Stakes = Object.fromEntries(Object.entries(stakes).filter(([, stake]) => stake > 0));
  if (Object.keys(placed).length === 0) throw new InputError("At least one bet needs a positive stake.");
  requireEachTaken(view, placed);
  requireTakenTogether(view, placed);
  return placed;
}

function requireTakenTogether(view: TableView, stakes: Stakes): void {
  const fault = faultInSet(view, stakes);
  if (fault?.rule === "opposingBets") throw new InputError(fault.detail);
  if (!fault) return;
  const [best, most] = [bestReturn(view.game, stakes), view.maxReturn ?? 0].map((units) =>
    formatAmount(units, view.currency),
  );
  throw new InputError(`These bets could return ${best}, and a round here returns at most ${most}.`);
}

function requireEachTaken({ currency, game, coup }: TableView, stakes: Stakes): void {
  const fault = faultInStakes(game, coup, stakes);
  if (!fault) return;
  const limit = game.limits[fault.bet];
  if (fault.closed || !limit) throw new InputError(fault.detail);
  throw new InputError(
    `No bet was placed: ${fault.bet} takes ${formatAmount(limit.min, currency)} to ${formatAmount(limit.max, currency)}.`,
  );
}
