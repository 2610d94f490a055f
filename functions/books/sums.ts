// Adds up rounds: what was staked and returned, what the odds expect, and how far luck may stray from that.
import { present } from "../../shared/assert.ts";
import type { DailyRow, LargeWin, RoundRow } from "../../shared/contract/partner-answers.ts";
import type { BetName } from "../../shared/rules/bets.ts";
import { betEntries, type SettledBet } from "../../shared/rules/settle.ts";
import type { Terms } from "../../shared/table/state.ts";

/** The bets that one log entry settled. At a shared table there may be several seats'. */
export interface Coup {
  time: string;
  terms: Terms;
  rows: RoundRow[];
}

const AMOUNTS = ["rounds", "staked", "returned", "commission", "expected", "variance"] as const;
type Amounts<Type> = Record<(typeof AMOUNTS)[number], Type>;

/** Without `bet`, it is of all the game's bets. */
type Subject = Pick<DailyRow, "currency" | "decimals" | "game" | "bet">;
type Win = Omit<LargeWin, "day">;

/** The amounts are text, since sums can pass 2^53. They are whole numbers, so the order of adding does not matter. */
export interface StoredSums {
  totals: [Subject, Amounts<string>][];
  wins: Win[];
}

/** `expected` counts in these parts of a minor unit, and is rounded only when it is reported. */
const PARTS = 10n ** 15n;
/** For each currency. */
const WINS_KEPT = 3;

const winnings = ({ returned, staked }: Win): number => returned - staked;

/** Bets on one coup win or lose together, so their deviations are added, which no correlation can exceed. */
function amountsOf({ odds }: Terms, rounds: number, bets: [BetName, SettledBet][]): Amounts<bigint> {
  const sum = { rounds: BigInt(rounds), staked: 0n, returned: 0n, commission: 0n, expected: 0n };
  let deviation = 0;
  for (const [name, { stake, returned, commission }] of bets) {
    const { houseEdge, standardDeviation } = present(odds[name], "a bet's odds");
    sum.staked += BigInt(stake);
    sum.returned += BigInt(returned);
    sum.commission += BigInt(commission);
    sum.expected += BigInt(stake) * (PARTS - BigInt(Math.round(houseEdge * Number(PARTS))));
    deviation += stake * standardDeviation;
  }
  return { ...sum, variance: BigInt(Math.ceil(deviation ** 2)) };
}

function mapAmounts<To>(change: (name: keyof Amounts<To>) => To): Amounts<To> {
  return Object.fromEntries(AMOUNTS.map((name) => [name, change(name)])) as Amounts<To>;
}

export class Sums {
  readonly #totals = new Map<string, [Subject, Amounts<bigint>]>();
  readonly #wins = new Map<string, Win[]>();

  /** A void round counts for nothing. */
  addCoup({ terms, rows: all }: Coup): void {
    const rows = all.filter(({ status }) => status !== "void");
    if (rows.length === 0) return;
    const subject = { currency: terms.currency.code, decimals: terms.currency.decimals, game: terms.game.id };
    const bets = rows.flatMap((row) => betEntries(row.bets));
    this.#add(subject, amountsOf(terms, rows.length, bets));
    for (const bet of new Set(bets.map(([name]) => name))) {
      const own = bets.filter(([name]) => name === bet);
      this.#add({ ...subject, bet }, amountsOf(terms, own.length, own));
    }
    for (const { time, player, roundId, staked, returned } of rows) {
      if (returned > staked) this.#addWin({ ...subject, time, player, roundId, staked, returned });
    }
  }

  addStored({ totals, wins }: StoredSums): void {
    for (const [subject, amounts] of totals) this.#add(subject, amounts);
    for (const win of wins) this.#addWin(win);
  }

  stored(): StoredSums {
    const totals = this.#sorted().map(([subject, amounts]): StoredSums["totals"][number] => [
      subject,
      mapAmounts((name) => String(amounts[name])),
    ]);
    return { totals, wins: this.largestWins() };
  }

  /** One for each currency and game, or for each bet of those. */
  rows(by: "game" | "bet"): Omit<DailyRow, "day">[] {
    return this.#sorted()
      .filter(([{ bet }]) => (bet ? "bet" : "game") === by)
      .map(([subject, { rounds, staked, returned, commission, expected, variance }]) => ({
        ...subject,
        rounds: Number(rounds),
        staked: String(staked),
        returned: String(returned),
        commission: String(commission),
        grossRevenue: String(staked - returned),
        expectedReturned: String((expected + PARTS / 2n) / PARTS),
        standardDeviation: String(BigInt(Math.ceil(Math.sqrt(Number(variance))))),
      }));
  }

  largestWins(): Win[] {
    return [...this.#wins.keys()].sort().flatMap((currency) => this.#wins.get(currency) as Win[]);
  }

  #sorted(): [Subject, Amounts<bigint>][] {
    return [...this.#totals].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, total]) => total);
  }

  #add(subject: Subject, amounts: Amounts<bigint | string>): void {
    const key = [subject.currency, subject.game, subject.bet].join(" ");
    const before = this.#totals.get(key)?.[1];
    this.#totals.set(key, [subject, mapAmounts((name) => (before?.[name] ?? 0n) + BigInt(amounts[name]))]);
  }

  #addWin(win: Win): void {
    const wins = [...(this.#wins.get(win.currency) ?? []), win];
    wins.sort((one, other) => winnings(other) - winnings(one) || (one.roundId < other.roundId ? -1 : 1));
    this.#wins.set(win.currency, wins.slice(0, WINS_KEPT));
  }
}
