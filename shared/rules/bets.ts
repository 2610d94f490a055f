import type { Card } from "./cards.ts";
import { type Coup, isNatural, type Side, type Winner } from "./drawing.ts";

export const BET_NAMES = [
  "player",
  "banker",
  "tie",
  "playerPair",
  "bankerPair",
  "eitherPair",
  "suitedPair",
  "small",
  "big",
  "bankerSix",
  "bankerSeven",
  "playerEight",
  "playerMargin",
  "bankerMargin",
] as const;
export type BetName = (typeof BET_NAMES)[number];
/** A bet that is undefined counts as left out. */
export type PerBet<T> = { [Name in BetName]?: T | undefined };

export const BANKER_EXCEPTIONS = ["none", "six-pays-half", "seven-pushes"] as const;

/** The part of a game that changes what bets pay. */
export interface PayTerms {
  /** Taken from Banker winnings, in hundredths of a percent. */
  commissionBps: number;
  bankerException: (typeof BANKER_EXCEPTIONS)[number];
  tiePays: 8 | 9;
}

/** What card values alone decide. */
export interface Score {
  winner: Winner;
  player: { total: number; cardCount: number };
  banker: { total: number; cardCount: number };
}

/** How each hand's first two cards match. */
export type Pairs = Record<Side, "none" | "rank" | "suited">;

/** One row of a pay table. The first row that `matches` settles the bet, and with none it loses. */
export interface PayLine<Facts> {
  when: string;
  /** Winnings to 1, before commission. Zero returns the stake. */
  pays: number;
  commissionBps?: number;
  matches: (facts: Facts) => boolean;
}

/** A bet reads the score or the pairs and never both, which lets the odds count each apart. */
export type Bet =
  | { label: string; reads: "score"; lines: PayLine<Score>[] }
  | { label: string; reads: "pairs"; lines: PayLine<Pairs>[] };

export function scoreOf({ winner, player, banker }: Coup): Score {
  return {
    winner,
    player: { total: player.total, cardCount: player.cards.length },
    banker: { total: banker.total, cardCount: banker.cards.length },
  };
}

export function pairsOf({ player, banker }: Pick<Coup, Side>): Pairs {
  const match = ([first, second]: Card[]): Pairs[Side] => {
    // Cards typed without a suit share only their rank.
    if (first === second && first?.length === 2) return "suited";
    return first?.[0] === second?.[0] ? "rank" : "none";
  };
  return { player: match(player.cards), banker: match(banker.cards) };
}

const onScore = (label: string, ...lines: PayLine<Score>[]): Bet => ({ label, reads: "score", lines });
const onPairs = (label: string, line: PayLine<Pairs>): Bet => ({ label, reads: "pairs", lines: [line] });
const line = <Facts>(when: string, pays: number, matches: (facts: Facts) => boolean): PayLine<Facts> => ({
  when,
  pays,
  matches,
});

const winsWith =
  (side: Side, total: number, cardCount?: number) =>
  (score: Score): boolean =>
    score.winner === side && score[side].total === total && (!cardCount || score[side].cardCount === cardCount);
const ends =
  (winner: Winner) =>
  (score: Score): boolean =>
    score.winner === winner;
const cardsDealt = (score: Score): number => score.player.cardCount + score.banker.cardCount;

function bankerBet({ commissionBps, bankerException }: PayTerms): Bet {
  const exceptions = {
    none: [],
    "six-pays-half": [line("Banker wins with 6", 0.5, winsWith("banker", 6))],
    "seven-pushes": [line("Banker wins with a three-card 7", 0, winsWith("banker", 7, 3))],
  }[bankerException];
  const wins = [...exceptions, line("Banker wins", 1, ends("banker"))];
  return onScore("Banker", ...wins.map((win) => ({ ...win, commissionBps })), line("The hands tie", 0, ends("tie")));
}

function marginBet(side: Side, name: string): Bet {
  const natural = (score: Score): boolean => isNatural(score[side].cardCount, score[side].total);
  const by = (margin: number, pays: number): PayLine<Score> =>
    line(
      `${name} wins by ${margin} without a natural`,
      pays,
      (score) => score.winner === side && Math.abs(score.player.total - score.banker.total) === margin,
    );
  return onScore(
    `${name} margin`,
    line(`${name} wins with a natural`, 1, (score) => score.winner === side && natural(score)),
    line("Two naturals tie", 0, (score) => score.winner === "tie" && natural(score)),
    by(4, 1),
    by(5, 2),
    by(6, 4),
    by(7, 6),
    by(8, 10),
    by(9, 30),
  );
}

function pairBet(side: Side, name: string): Bet {
  return onPairs(
    `${name} pair`,
    line(`${name}'s first two cards share a rank`, 11, (pairs) => pairs[side] !== "none"),
  );
}

const BETS: Record<BetName, (terms: PayTerms) => Bet> = {
  player: () => onScore("Player", line("Player wins", 1, ends("player")), line("The hands tie", 0, ends("tie"))),
  banker: bankerBet,
  tie: ({ tiePays }) => onScore("Tie", line("The hands tie", tiePays, ends("tie"))),
  playerPair: () => pairBet("player", "Player"),
  bankerPair: () => pairBet("banker", "Banker"),
  eitherPair: () =>
    onPairs(
      "Either pair",
      line(
        "Either hand's first two cards share a rank",
        5,
        ({ player, banker }) => player !== "none" || banker !== "none",
      ),
    ),
  suitedPair: () =>
    onPairs(
      "Suited pair",
      line(
        "Either hand's first two cards are the same card",
        25,
        ({ player, banker }) => player === "suited" || banker === "suited",
      ),
    ),
  small: () =>
    onScore(
      "Small",
      line("The coup has 4 cards", 1.5, (score) => cardsDealt(score) === 4),
    ),
  big: () =>
    onScore(
      "Big",
      line("The coup has 5 or 6 cards", 0.54, (score) => cardsDealt(score) > 4),
    ),
  bankerSix: () =>
    onScore(
      "Banker six",
      line("Banker wins with a two-card 6", 12, winsWith("banker", 6, 2)),
      line("Banker wins with a three-card 6", 20, winsWith("banker", 6, 3)),
    ),
  bankerSeven: () => onScore("Banker seven", line("Banker wins with a three-card 7", 40, winsWith("banker", 7, 3))),
  playerEight: () => onScore("Player eight", line("Player wins with a three-card 8", 25, winsWith("player", 8, 3))),
  playerMargin: () => marginBet("player", "Player"),
  bankerMargin: () => marginBet("banker", "Banker"),
};

/** The one definition of a bet, behind settlement, odds, verification and the rules text. */
export function betOf(name: BetName, terms: PayTerms): Bet {
  return BETS[name](terms);
}

export function payLineFor(bet: Bet, coup: Coup): PayLine<never> | undefined {
  return bet.reads === "score" ? firstMatch(bet.lines, scoreOf(coup)) : firstMatch(bet.lines, pairsOf(coup));
}

export function firstMatch<Facts>(lines: PayLine<Facts>[], facts: Facts): PayLine<Facts> | undefined {
  return lines.find(({ matches }) => matches(facts));
}

/** The pay table in words, one sentence a row. */
export function rulesText(bet: Bet): string[] {
  return bet.lines.map(({ when, pays, commissionBps }) => {
    if (pays === 0) return `${when}: the stake is returned.`;
    return `${when}: pays ${pays} to 1${commissionBps ? `, less ${commissionBps / 100}% commission` : ""}.`;
  });
}
