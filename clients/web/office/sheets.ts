// The downloads. They are for a spreadsheet, so amounts are in whole units and times are in the reader's zone.
import { type Days, spanOf, toIso } from "../../../shared/calendar.ts";
import type { DailyRow, MovementRow, RoundRow } from "../../../shared/contract/partner-answers.ts";
import { BYTE_ORDER_MARK, csvCell, textCell } from "../../../shared/csv.ts";
import { formatAmount } from "../../../shared/rules/money.ts";
import { betEntries } from "../../../shared/rules/settle.ts";
import type { RecordsFilter } from "../../sdk/partner.ts";
import type { Office } from "./office.ts";
import { reportFor } from "./period.tsx";
import { clockOf, currencyOf } from "./words.ts";

export type Scope = Days & { player?: string };

interface Formats {
  clock(time: string): string;
  inUnits(units: number | string, row: { currency: string; decimals?: number }): string;
}

/** By heading. Each gives its cell as it goes into the file. */
type Cells<Row> = Record<string, (row: Row, formats: Formats) => string>;

interface Sheet<Row> {
  cells: Cells<Row>;
  page(
    office: Office,
    scope: Scope,
    cursor?: string,
  ): Promise<{ rows: Row[]; cursor?: string; completeThrough: string }>;
}

const LARGEST_PAGE = 500;
/** Excel opens 1,048,576 rows, and drops the rest. */
const ROWS_A_FILE = 1_000_000;

/** The report includes its last day, and the rows leave out their `to`. So they end where that day does. */
function filterOf({ timeZone }: Office, scope: Scope, cursor?: string): RecordsFilter {
  const { start, end } = spanOf(scope, timeZone);
  return { from: toIso(start), to: toIso(end), player: scope.player, limit: LARGEST_PAGE, cursor };
}

const WHO_AND_WHEN: Cells<RoundRow | MovementRow> = {
  Day: ({ time }, { clock }) => clock(time).slice(0, 10),
  Time: ({ time }, { clock }) => clock(time),
  Player: ({ player }) => textCell(player),
  Session: ({ session }) => textCell(session),
  Game: ({ game }) => textCell(game),
  Currency: ({ currency }) => currency,
};
const WHERE: Cells<RoundRow | MovementRow> = {
  Table: ({ table }) => textCell(table),
  Round: ({ round }) => csvCell(round),
  "Round id": ({ roundId }) => csvCell(roundId),
  "Time in UTC": ({ time }) => time,
};

/** The report leaves void bets out, so their stakes have a column of their own and the others add up to it. */
const played =
  (units: (row: RoundRow) => number) =>
  (row: RoundRow, { inUnits }: Formats): string =>
    inUnits(row.status === "void" ? 0 : units(row), row);

const ROUNDS: Sheet<RoundRow> = {
  cells: {
    ...WHO_AND_WHEN,
    Status: ({ status }) => status,
    Staked: played(({ staked }) => staked),
    Returned: played(({ returned }) => returned),
    Revenue: played(({ staked, returned }) => staked - returned),
    Commission: played(({ commission }) => commission),
    "Voided stake": (row, { inUnits }) => inUnits(row.status === "void" ? row.staked : 0, row),
    "Void reason": ({ reason }) => csvCell(reason),
    Bets: (row, { inUnits }) =>
      betEntries(row.bets)
        .map(([bet, { stake }]) => `${bet} ${inUnits(stake, row)}`)
        .join(" + "),
    Winner: ({ winner }) => csvCell(winner),
    "Player cards": ({ playerCards }) => csvCell(playerCards),
    "Banker cards": ({ bankerCards }) => csvCell(bankerCards),
    ...WHERE,
  },
  async page(office, scope, cursor) {
    const { rounds, ...page } = await office.partner.roundPage(filterOf(office, scope, cursor));
    return { rows: rounds, ...page };
  },
};

const MOVEMENTS: Sheet<MovementRow> = {
  cells: {
    ...WHO_AND_WHEN,
    Type: ({ type }) => type,
    Amount: (row, { inUnits }) => inUnits(row.amount, row),
    Reference: ({ reference }) => textCell(reference),
    "Voided debit": ({ debit }) => csvCell(debit),
    ...WHERE,
  },
  async page(office, scope, cursor) {
    const { movements, ...page } = await office.partner.movementPage(filterOf(office, scope, cursor));
    return { rows: movements, ...page };
  },
};

function totals(by: "game" | "bet"): Sheet<DailyRow> {
  return {
    cells: {
      Day: ({ day }) => day,
      Currency: ({ currency }) => currency,
      Game: ({ game }) => textCell(game),
      ...(by === "bet" && { Bet: ({ bet }: DailyRow) => csvCell(bet) }),
      Rounds: ({ rounds }) => csvCell(rounds),
      Staked: (row, { inUnits }) => inUnits(row.staked, row),
      Returned: (row, { inUnits }) => inUnits(row.returned, row),
      Revenue: (row, { inUnits }) => inUnits(row.grossRevenue, row),
      Commission: (row, { inUnits }) => inUnits(row.commission, row),
      "Expected return": (row, { inUnits }) => inUnits(row.expectedReturned, row),
    },
    async page(office, scope) {
      const { days, completeThrough } = await reportFor(office, { ...scope, by });
      return { rows: days, completeThrough };
    },
  };
}

export interface Gathered {
  files: string[];
  rows: number;
  completeThrough: string;
}

/** Reads every page before it gives a file, so none is ever short of rows. `onRows` may throw to cancel. */
export type Gather = (office: Office, scope: Scope, onRows: (count: number) => void) => Promise<Gathered>;

function gathering<Row>({ cells, page }: Sheet<Row>): Gather {
  return async (office, scope, onRows) => {
    const formats: Formats = {
      clock: clockOf(office.timeZone),
      inUnits: (units, { currency: code, decimals = currencyOf(office, code).decimals }) =>
        formatAmount(BigInt(units), { code, decimals }),
    };
    const lineOf = (row: Row): string =>
      Object.values(cells)
        .map((cell) => cell(row, formats))
        .join(",");
    const lines: string[] = [];
    let last = await page(office, scope);
    // Later pages may say a later time, which does not hold for the earlier ones.
    const { completeThrough } = last;
    for (; ; last = await page(office, scope, last.cursor)) {
      onRows(lines.push(...last.rows.map(lineOf)));
      if (!last.cursor) break;
    }
    const files = Array.from({ length: Math.ceil(lines.length / ROWS_A_FILE) || 1 }, (_, at) => {
      const own = lines.slice(at * ROWS_A_FILE, (at + 1) * ROWS_A_FILE);
      return `${BYTE_ORDER_MARK}${[Object.keys(cells).join(","), ...own].join("\r\n")}\r\n`;
    });
    return { files, rows: lines.length, completeThrough };
  };
}

export const SHEETS = [
  {
    name: "rounds",
    about: "A row for each player's round. Staked, Returned and Revenue add up to the report.",
    gather: gathering(ROUNDS),
  },
  {
    name: "money movements",
    about: "A row for each debit, credit, rollback and transfer, to check against your wallet's ledger.",
    gather: gathering(MOVEMENTS),
  },
  { name: "totals by game", about: "A row for each day, currency and game.", gather: gathering(totals("game")) },
  { name: "totals by bet", about: "A row for each day, currency, game and bet.", gather: gathering(totals("bet")) },
];
