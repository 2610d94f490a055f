import type { Command } from "commander";
import { audit } from "../ops/audit.ts";
import { changes } from "../ops/changes.ts";
import { keys } from "../ops/keys.ts";
import { partner } from "../ops/partner.ts";
import { payments } from "../ops/payments.ts";
import { restore } from "../ops/restore.ts";
import { revenue } from "../ops/revenue.ts";
import { stops } from "../ops/stops.ts";
import { tables } from "../ops/tables.ts";

export function ops(program: Command): void {
  program.commandsGroup("Ops commands (on a local server, or with --stack NAME):");
  for (const addCommands of [partner, stops, tables, payments, revenue, changes, keys, audit, restore])
    addCommands(program);
  program.commandsGroup("Commands:");
}
