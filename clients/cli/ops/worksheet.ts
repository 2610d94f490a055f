// The CSV file in which ops and a partner agree on the money of restored tables: one row for each session.
import { parse } from "csv-parse/sync";
import type { OpsInput, TableInfo } from "../../../shared/contract/ops.ts";
import { csvCell, textCell, withoutApostrophe } from "../../../shared/csv.ts";
import { InputError } from "../../../shared/input-error.ts";
import { MAX_BALANCE } from "../../../shared/rules/money.ts";

const READ = ["partner", "table", "session", "agreed_balance", "roll_back"] as const;
const SHOWN = [
  "player",
  "currency",
  "decimals",
  "backup_balance",
  "open_bet",
  "sealed_bet_returns",
  "debit_id",
] as const;
const COLUMNS = [...READ.slice(0, 3), ...SHOWN, ...READ.slice(3)];
const IDS = ["partner", "table", "session", "player", "debit_id"];
const NOT_ASKED = "n/a";

type Row = Record<(typeof READ)[number], string> & { place: string };
type Seat = TableInfo["seats"][number];
export type Reconciliation = OpsInput<"reconcile">;

/** What ops must fill in for a seat, if anything. */
function question({ wallet }: TableInfo, seat: Seat | undefined): "agreed_balance" | "roll_back" | undefined {
  if (seat && wallet === "transfer") return "agreed_balance";
  // An accepted sealed bet is settled by its lock, and never rolled back.
  return seat?.openBet && !seat.openBet.sealed ? "roll_back" : undefined;
}

/** A table with no seats has one row. */
export function writeWorksheet(tables: TableInfo[]): string {
  const rows = tables.flatMap((table) =>
    (table.seats.length > 0 ? table.seats : [undefined]).map((seat) => {
      const asked = question(table, seat);
      const cells: Record<(typeof COLUMNS)[number], string | number | undefined> = {
        partner: table.partner,
        table: table.table,
        session: seat?.session,
        player: seat?.player,
        currency: table.currency.code,
        decimals: table.currency.decimals,
        backup_balance: table.wallet === "transfer" ? seat?.balance : undefined,
        open_bet: seat?.openBet?.amount,
        sealed_bet_returns: seat?.openBet?.sealed && (seat.openBet.sealed.returned ?? "not known yet"),
        debit_id: seat?.openBet?.debitId,
        agreed_balance: asked === "agreed_balance" ? "" : NOT_ASKED,
        roll_back: asked === "roll_back" ? "" : NOT_ASKED,
      };
      // A spreadsheet would turn the id 007 into 7.
      return COLUMNS.map((column) =>
        IDS.includes(column) ? textCell(`${cells[column] ?? ""}`) : csvCell(cells[column]),
      );
    }),
  );
  return [COLUMNS, ...rows].map((row) => `${row.join(",")}\n`).join("");
}

interface Line {
  record: string[];
  info: { lines: number };
}

const CSV = {
  record_delimiter: ["\r\n", "\n", "\r"],
  trim: true,
  relax_column_count: true,
  relax_quotes: true,
  skip_records_with_empty_values: true,
  info: true,
};

const columnsIn = ({ record }: Line): string[] =>
  record.map((cell) =>
    cell
      .trim()
      .toLowerCase()
      .replace(/[\s-]+/g, "_"),
  );

/** The header and what follows it, split by whichever delimiter the header has. */
function readLines(text: string, file: string): [Line, ...Line[]] {
  let fault = `has no header row with the columns ${READ.join(", ")}`;
  for (const delimiter of ["\t", ";", ","]) {
    if (!text.includes(delimiter)) continue;
    try {
      const lines = parse(text, { ...CSV, delimiter }) as unknown as Line[];
      const start = lines.findIndex((line) => READ.every((column) => columnsIn(line).includes(column)));
      if (start >= 0) return lines.slice(start) as [Line, ...Line[]];
    } catch (error) {
      fault = `is not valid CSV: ${(error as Error).message}`;
    }
  }
  throw new InputError(`${file} ${fault}.`);
}

function readRows(text: string, file: string): Row[] {
  const [first, ...lines] = readLines(text, file);
  const header = columnsIn(first);
  const twice = READ.find((column) => header.indexOf(column) !== header.lastIndexOf(column));
  if (twice) throw new InputError(`${file} has two columns named ${twice}.`);

  return lines.map(({ record, info }) => {
    const place = `${file}, line ${info.lines}`;
    // An unquoted 1,250 would otherwise be read as 1.
    if (record.length !== header.length) {
      const hint = record.length > header.length ? " Write amounts without separators." : "";
      throw new InputError(`${place}: the header has ${header.length} cells, and this row ${record.length}.${hint}`);
    }
    const cells = READ.map((column) => [column, withoutApostrophe(record[header.indexOf(column)]?.trim() ?? "")]);
    return { ...Object.fromEntries(cells), place };
  });
}

function agreementIn(row: Row, table: TableInfo, seat: Seat): Reconciliation["agreements"][number] {
  const asked = question(table, seat);
  const refuse = (column: "agreed_balance" | "roll_back", expected: string): InputError =>
    new InputError(`${row.place}: ${column} must be ${expected}, not ${JSON.stringify(row[column].slice(0, 40))}.`);
  for (const column of ["agreed_balance", "roll_back"] as const) {
    if (column !== asked && !["", NOT_ASKED].includes(row[column].toLowerCase())) {
      throw refuse(column, `${NOT_ASKED} for this session`);
    }
  }
  const { session } = seat;
  if (asked === "agreed_balance") {
    if (/^\d+$/.test(row[asked]) && Number(row[asked]) <= MAX_BALANCE) return { session, balance: Number(row[asked]) };
    throw refuse(asked, "whole minor units in plain digits, as backup_balance is");
  }
  if (asked === "roll_back") {
    if (/^(yes|y|true|no|n|false)$/i.test(row[asked])) return { session, rollBack: /^[yt]/i.test(row[asked]) };
    throw refuse(asked, "yes or no");
  }
  return { session };
}

function reconciliationOf(rows: Row[], table: TableInfo, file: string): Reconciliation {
  const stranger = rows.find(({ session }) => session && !table.seats.some((seat) => seat.session === session));
  if (stranger) {
    const session = JSON.stringify(stranger.session.slice(0, 70));
    const hint = "A spreadsheet changes an id that looks like a number, unless its column is text";
    throw new InputError(`${stranger.place}: table ${table.table} has no session ${session}. ${hint}.`);
  }
  const agreements = table.seats.map((seat) => {
    const [row, repeat] = rows.filter(({ session }) => session === seat.session);
    if (!row) throw new InputError(`${file} has no row for session ${seat.session} of table ${table.table}.`);
    if (repeat) throw new InputError(`${repeat.place}: session ${seat.session} has a row already.`);
    return agreementIn(row, table, seat);
  });
  return { partner: table.partner, table: table.table, agreements };
}

/** Checks the whole file against the frozen tables. `skipped` are the rows of others, as after an earlier run. */
export function readWorksheet(
  text: string,
  file: string,
  frozen: TableInfo[],
): { reconciliations: Reconciliation[]; skipped: Pick<Row, "place" | "partner" | "table">[] } {
  const keyOf = ({ partner, table }: Pick<Row, "partner" | "table">): string => `${partner} ${table}`;
  const found = new Map(frozen.map((table) => [keyOf(table), { table, rows: [] as Row[] }]));
  const all = readRows(text, file);
  if (all.length === 0) throw new InputError(`${file} has no rows under its header.`);
  for (const row of all) found.get(keyOf(row))?.rows.push(row);
  return {
    reconciliations: [...found.values()]
      .filter(({ rows }) => rows.length > 0)
      .map(({ table, rows }) => reconciliationOf(rows, table, file)),
    skipped: all
      .filter((row) => !found.has(keyOf(row)))
      .map(({ place, partner, table }) => ({ place, partner, table })),
  };
}
