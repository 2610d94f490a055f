import type { Command } from "commander";
import type { LogLine, TableInfo } from "../../../shared/contract/ops.ts";
import { listing, wholeNumber } from "../output.ts";
import type { Ops } from "./connect.ts";
import { opsAction, opsChange, pages, type Report } from "./ops-command.ts";

export interface PartnerOption {
  partner?: string;
}

export const withPartnerOption = (command: Command): Command => command.option("--partner <id>", "only this partner's");

export async function allTables(ops: Ops, partner: string | undefined): Promise<TableInfo[]> {
  const tables: TableInfo[] = [];
  for await (const page of pages((cursor) => ops("listTables", { partner, cursor }))) tables.push(...page.tables);
  return tables;
}

function tableListing(tables: TableInfo[]): string {
  const header = [
    "Partner",
    "Table",
    "Kind",
    "Status",
    "Game",
    "Currency",
    "Round",
    "Seats",
    "Owed",
    "Last entry",
    "Beacon due",
  ];
  const rows = tables.map((each) => [
    each.partner,
    each.table,
    each.kind,
    each.status,
    each.game,
    each.currency.code,
    each.round,
    each.seats.length,
    each.owed.length,
    each.lastEntryAt,
    each.beaconDueAt,
  ]);
  return listing(header, rows, "No table is open.");
}

function logListing(entries: LogLine[]): string {
  const rows = entries.flatMap(({ position, time, events }) => {
    const entry = Number(position.split("#")[2]) + 1;
    return (events.length > 0 ? events : [{ type: "state" }]).map(({ type, ...rest }) => {
      const { spot, ...details } = rest as { spot?: { round: number } };
      return [entry, time, spot?.round, type, JSON.stringify(details)];
    });
  });
  return listing(["Entry", "Time", "Round", "Event", "Details"], rows, "The log has no entry from that round on.");
}

const tableReport = (data: TableInfo): Report => ({ data, text: tableListing([data]) });

export function tables(program: Command): void {
  opsAction<[], PartnerOption>(
    withPartnerOption(program.command("tables").description("list tables that are open, frozen or owe a payment")),
    async (ops, _, { partner }) => {
      const tables = await allTables(ops, partner);
      return { data: { tables }, text: tableListing(tables) };
    },
  );

  const group = program.command("table").description("step in at one table");
  const command = (name: string, description: string): Command =>
    group.command(`${name} <partner> <table>`).description(description);

  opsAction<[string, string], { round?: number }>(
    command("log", "print the table's log; --json adds the state after each entry").option(
      "--round <n>",
      "start at this round",
      wholeNumber("--round", 1, 9_999_999_999),
    ),
    async (ops, [partner, table], { round }) => {
      const entries: LogLine[] = [];
      for await (const page of pages((cursor) => ops("readLog", { partner, table, round, cursor })))
        entries.push(...page.entries);
      return { data: { entries }, text: logListing(entries) };
    },
  );
  opsChange<[string, string, number]>(
    command("void-round", "void a shared round whose beacon is overdue, and end the shoe").argument(
      "<round>",
      "the round that waits",
      wholeNumber("The round", 1, 9_999_999_999),
    ),
    async (ops, [partner, table, round]) => tableReport(await ops("voidRound", { partner, table, round })),
  );
  opsChange<[string, string]>(
    command("end-shoe", "end the shoe and reveal its seed, once no bet is undecided"),
    async (ops, [partner, table]) => tableReport(await ops("endShoe", { partner, table })),
  );
  opsChange<[string, string]>(
    command("close", "close the table and its sessions, once no bet is undecided"),
    async (ops, [partner, table]) => tableReport(await ops("closeTable", { partner, table })),
  );
}
