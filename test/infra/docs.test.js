// Ops work from the docs alone, so the docs are held to the stack and the command line.
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { expect, test, vi } from "vitest";
import { ops } from "../../clients/cli/commands/ops.ts";
import { smoke } from "../../clients/cli/commands/smoke.ts";
import { walletCheck } from "../../clients/cli/commands/wallet-check.ts";
import { readStacks, Stage } from "../../infra/config.ts";
import { METRICS } from "../../shared/contract/settings.ts";
import { configFile, synthesise } from "./template.js";

const [operations, configuration, runbook] = ["operations", "configuration", "runbook"].map((page) =>
  readFileSync(`docs/${page}.md`, "utf8"),
);
const template = synthesise({ demo: true });

const section = (page, heading) => page.split(`\n## ${heading}\n`)[1].split("\n## ")[0];
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, capture]) => capture);

test("each alarm has a runbook entry, which its description links to", () => {
  const alarms = template.all("CloudWatch::Alarm");
  const names = alarms.map(({ AlarmName }) => AlarmName.replace("fairshoe-test-", ""));
  expect(captures(section(runbook, "Alarms"), /^### (.+)$/gm)).toEqual(names);
  expect(alarms.map(({ AlarmDescription }) => AlarmDescription.split("docs/runbook.md#")[1])).toEqual(names);
});

test("every metric that is emitted is watched and explained", () => {
  const watched = template.metricsRead.filter(([namespace]) => namespace === "Fairshoe").map(([, name]) => name);
  expect(new Set(watched)).toEqual(new Set(Object.keys(METRICS)));
  expect(captures(section(configuration, "Metrics"), /^- `(\w+)`/gm)).toEqual(Object.keys(METRICS));
});

test("every setting of a stage is listed with its real default", () => {
  const rows = [...section(configuration, "Settings").matchAll(/^\| `(\w+)` +\| (?:`(.+?)`)?/gm)];
  const defaults = Object.fromEntries(rows.map(([, name, value]) => [name, value && JSON.parse(value)]));
  const [[, { env, ...props }]] = readStacks(configFile({ stages: { prod: {} } }));
  expect(defaults).toEqual({ ...env, ...props });
  expect(Object.keys(defaults).sort()).toEqual(Object.keys(Stage.shape).sort());
});

test("the example config synthesises", () => {
  const [example] = captures(configuration, /```json\n(\{\n {2}"stages".+?)```/gs);
  const [name, props] = readStacks(configFile(example)).at(-1);
  expect(name).toBe("fairshoe-prod");
  expect(Object.keys(synthesise(props).Outputs)).toEqual(captures(section(configuration, "Outputs"), /`(\w+)`/g));
});

const commands = captures(
  operations.split("\n## Deploy\n")[1] + runbook,
  /^ *(?:\w+=\S+ )?fairshoe (.+?)(?: +[#>].*)?$/gm,
);
vi.stubEnv("FAIRSHOE_WEBHOOK_SECRET", "SECRET");

test.each([...new Set(commands)])("the command line takes: fairshoe %s", async (line) => {
  const program = new Command().exitOverride();
  for (const add of [ops, smoke, walletCheck]) add(program);
  // Stops once commander has accepted the arguments, before the command does anything.
  program.hook("preAction", () => Promise.reject(new Error("accepted")));
  const words = line.replace(/\b(ROUND|VERSION)\b/g, "1").match(/"[^"]*"|\S+/g);
  await expect(program.parseAsync(words, { from: "user" })).rejects.toThrow(/^accepted$/);
});
