import { type Command, Option } from "commander";
import type { OpsInput } from "../../../shared/contract/ops.ts";
import type { Stop } from "../../../shared/contract/partner-answers.ts";
import { InputError } from "../../../shared/input-error.ts";
import { listing } from "../output.ts";
import type { Ops } from "./connect.ts";
import { opsAction, opsChange, pages, type Report } from "./ops-command.ts";
import { requirePartnerOrAll, setServiceStop, showServiceStop, withServiceStop } from "./service-stop.ts";

export interface Reason {
  reason: string;
}

interface All {
  all?: boolean;
}

interface Switch extends Reason {
  game?: string;
  player?: string;
  until?: string;
}

const SHOWN_IN_ERROR = 20;

/** This command is sent once, so it can lift whichever stop is in force now. */
async function idToLift(ops: Ops, asked: OpsInput<"findStops">, subject: string): Promise<string> {
  const found = (await ops("findStops", asked)).stops;
  const stop = found.find(({ by }) => by === "ops") ?? found[0];
  if (stop) return stop.id;
  const { stops } = await ops("listStops", { partner: asked.partner });
  const shown = stopListing(stops.slice(0, SHOWN_IN_ERROR));
  const more = stops.length > SHOWN_IN_ERROR ? `\nFor the rest: fairshoe stops ${asked.partner}` : "";
  throw new InputError(`No stop is on ${subject}, so nothing changed. In force:\n${shown}${more}`);
}

export async function setStop(
  ops: Ops,
  partner: string,
  stopped: boolean,
  { game, player, reason, until }: Switch,
): Promise<Report> {
  const scope = game !== undefined ? "game" : player !== undefined ? "player" : "partner";
  const target = game ?? player ?? partner;
  const subject = scope === "partner" ? `partner ${partner}` : `${scope} ${target} of ${partner}`;
  const id = stopped ? undefined : await idToLift(ops, { partner, scope, target }, subject);
  const data = await ops("setStop", { partner, scope, target, stopped, reason, id, until });
  if (data.by !== "ops") return { data, text: `Lifted the stop of ops on ${subject}. The partner's own is still on.` };
  const end = data.stopped && data.until ? ` until ${data.until}` : "";
  return { data, text: `${data.stopped ? "Stopped" : "Resumed"} ${subject}${end}. It takes effect within 10 s.` };
}

function stopListing(stops: Stop[]): string {
  const rows = stops.map(({ time, scope, target, stopped, by, until, reason }) => [
    time,
    stopped ? "stopped" : "resumed",
    scope,
    target,
    by,
    until,
    reason,
  ]);
  return listing(["Time", "Switch", "Scope", "Target", "By", "Until", "Reason"], rows, "None.");
}

export function stops(program: Command): void {
  for (const [name, stopped, description] of [
    ["stop", true, "stop new bets for a partner, one of its games or players, or the whole service"],
    ["resume", false, "lift a stop"],
  ] as const) {
    const command = program
      .command(`${name} [partner]`)
      .description(description)
      .addOption(new Option("--game <id>", "only this game").conflicts("player"))
      .option("--player <id>", "only this player")
      .addOption(new Option("--all", "the whole service, with its demos").conflicts(["game", "player", "until"]))
      .requiredOption("--reason <text>", "why, for the record");
    if (stopped) command.option("--until <time>", "when the stop lapses, as in 2030-01-31T12:00:00Z (default: never)");
    opsChange<[string?], Switch & All>(command, (ops, [partner], options) => {
      requirePartnerOrAll(partner, options.all);
      return partner === undefined
        ? setServiceStop(ops, stopped, options.reason)
        : setStop(ops, partner, stopped, options);
    });
  }

  opsAction<[string?], All>(
    program
      .command("stops [partner]")
      .description("list a partner's stop switches and their history")
      .option("--all", "the whole service's stop instead"),
    async (ops, [partner], { all }) => {
      requirePartnerOrAll(partner, all);
      if (partner === undefined) return showServiceStop(ops);
      const [stops, history]: [Stop[], Stop[]] = [[], []];
      for await (const page of pages((cursor) => ops("listStops", { partner: partner, cursor }))) {
        stops.push(...page.stops);
        history.push(...page.history);
      }
      const text = `In force\n${stopListing(stops)}\n\nHistory\n${stopListing(history)}`;
      return withServiceStop(ops, { data: { stops, history }, text });
    },
  );
}
