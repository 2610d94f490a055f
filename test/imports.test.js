// The import rule of docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const root = new URL("../", import.meta.url);
const OURS = /^(shared|functions|infra|clients|scripts|test|bench)\//;
const PORTABLE_PACKAGE = /^(zod\/|@noble\/|@scure\/base$|tlock-js\/|dinero\.js\/|preact(\/|$)|chart\.js$)/;

const HELPERS = ["address", "assert", "calendar", "csv", "input-error"].map((name) => `shared/${name}.ts`);

/** Each part, the other parts that it may import, and whether it must also run in a browser. */
const PARTS = {
  "shared/rules/": { may: HELPERS, portable: true },
  "shared/fairness/": { may: [...HELPERS, "shared/rules/", "shared/contract/"], portable: true },
  "shared/contract/": { may: [...HELPERS, "shared/rules/", "shared/fairness/"], portable: true },
  "shared/": { may: [], portable: true },
  "functions/": { may: ["shared/"] },
  "infra/": { may: ["shared/"] },
  "clients/sdk/": { may: ["shared/"], portable: true },
  "clients/web/": { may: ["shared/", "clients/sdk/"], portable: true },
  "clients/cli/": { may: ["shared/", "clients/sdk/"] },
};

function isAllowed(file, target) {
  const [own, { may, portable }] = Object.entries(PARTS).find(([part]) => file.startsWith(part));
  if (!OURS.test(target)) return !portable || PORTABLE_PACKAGE.test(target);
  if (target.startsWith("infra/local/"))
    return file.startsWith("infra/local/") || file === "clients/cli/commands/serve.ts";
  return [own, ...may].some((part) => target.startsWith(part));
}

function targetsOf(file, source) {
  return [...source.matchAll(/\b(?:from |import ?\(?)"([\w@./:-]+)"/g)].map(([, target]) =>
    target.startsWith(".") ? posix.join(posix.dirname(file), target) : target,
  );
}

function breaches(file, source) {
  const targets = targetsOf(file, source);
  const impure =
    file.startsWith("shared/") &&
    source.match(/Date\.now|new Date\(\)|Math\.random|crypto\.get|\bfetch\(|\bprocess\.|setTimeout/g);
  return [...targets.filter((target) => !isAllowed(file, target)), ...(impure || [])].map((what) => `${file}: ${what}`);
}

const files = ["shared", "functions", "infra", "clients"]
  .flatMap((top) =>
    readdirSync(new URL(top, root), { recursive: true }).map((file) => `${top}/${file.replaceAll("\\", "/")}`),
  )
  .filter((file) => /\.tsx?$/.test(file));
const sourceOf = (file) => readFileSync(new URL(file, root), "utf8");

test("no source file breaks the rule", () => {
  expect(files.length).toBeGreaterThan(100);
  expect(files.flatMap((file) => breaches(file, sourceOf(file)))).toEqual([]);
});

test("no source files import each other in a circle, even for types", () => {
  const cleared = new Set();
  const visit = (file, path) => {
    expect(path, `${[...path, file].join(" > ")}`).not.toContain(file);
    if (cleared.has(file) || !files.includes(file)) return;
    for (const target of targetsOf(file, sourceOf(file))) visit(target, [...path, file]);
    cleared.add(file);
  };
  for (const file of files) visit(file, []);
});

test.each([
  ["shared/a.ts", 'import { hash } from "node:crypto";'],
  ["shared/a.ts", "const now = Date.now();"],
  ["shared/a.ts", 'import type { App } from "../functions/runtime/ports.ts";'],
  ["shared/rules/a.ts", 'import "../contract/fields.ts";'],
  ["shared/fairness/a.ts", 'import "../table/state.ts";'],
  ["functions/a.ts", 'await import("../clients/sdk/index.ts");'],
  ["infra/a.ts", 'export * from "./local/server.ts";'],
  ["clients/cli/a.ts", 'import "../../infra/local/server.ts";'],
])("%s may not have %s", (file, source) => {
  expect(breaches(file, source)).toHaveLength(1);
});
