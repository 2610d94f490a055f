// `fairshoe-client`, installed outside the checkout.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startServer } from "../support/server.js";
import { compile, INSTALL_MS, projectWith, ROOT, run } from "./project.js";

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

const FRONTEND = `
import { ApiError, type Partner, type Table, startDemo } from "fairshoe-client";
import { exactOdds } from "fairshoe-client/rules";
import { verify } from "fairshoe-client/verify";

// An option may be left out, or be undefined.
type Loose<Options> = { [Name in keyof Options]: {} extends Pick<Options, Name> ? undefined : Options[Name] };
type Takes<Call extends (...args: any) => unknown, At extends number> = Loose<NonNullable<Parameters<Call>[At]>>;
export function passUndefined(table: Table, partner: Partner, any: never) {
  startDemo("", any as Takes<typeof startDemo, 1>);
  table.play({ banker: 2500, tie: undefined }, any as Takes<Table["play"], 1>);
  table.follow(any as Takes<Table["follow"], 0>);
  table.history(any as Takes<Table["history"], 0>);
  partner.putSession("", any as Takes<Partner["putSession"], 1>);
  partner.roundPage(any as Takes<Partner["roundPage"], 0>);
  verify("", any as Takes<typeof verify, 1>);
  partner.stops(any as Takes<Partner["stops"], 0>);
}

export async function play(url: string) {
  const table = await startDemo(url);
  const refused = await table.play({ banker: 1 }).catch((error) => error instanceof ApiError && error.code);
  // @ts-expect-error There is no such bet.
  await table.play({ dragon: 2500 }).catch(() => {});
  const round = await table.play({ banker: 2500 });
  // @ts-expect-error A total is a number.
  round.banker.total satisfies string;
  const verdict = verify(round.evidence, { keys: table.keys });
  const open = await startDemo(url, { dealing: "open" });
  const { verdict: ofOpen } = await open.play({ banker: 2500 });
  return { refused, dealing: table.view.dealing, open: [open.view.dealing, ofOpen.level], level: verdict.ok && verdict.level, edge: exactOdds(table.view.game).bets.banker?.houseEdge };
}`;
const PLAYED = {
  refused: "stake-outside-limits",
  dealing: "sealed",
  open: ["open", "proved"],
  level: "proved",
  edge: expect.closeTo(0.010579, 6),
};

let project, server, installed;
beforeAll(async () => {
  project = await projectWith((await run(ROOT, "npm", "run", "-s", "pack:client")).trim());
  const modules = join(project, "node_modules");
  installed = readdirSync(modules, { recursive: true }).map((path) => ({ path, stat: statSync(join(modules, path)) }));
  await run(project, "npm", "install", `typescript@${devDependencies.typescript}`);
  await compile(project, "frontend.ts", FRONTEND);
  server = await startServer();
}, INSTALL_MS);
afterAll(() => server?.stop());

async function playWith(file) {
  writeFileSync(
    join(project, "main.js"),
    `import { play } from "./${file}"; console.log(JSON.stringify(await play("${server.url}")));`,
  );
  return JSON.parse(await run(project, "node", "main.js"));
}

test("it is one package of under 3 MB on disk, with no script to run", () => {
  expect(installed.filter(({ path }) => !/^(fairshoe-client|\.package-lock\.json$)/.test(path))).toEqual([]);
  expect(installed.reduce((bytes, { stat }) => bytes + stat.blocks * 512, 0)).toBeLessThan(3_000_000);
  const manifest = JSON.parse(readFileSync(join(project, "node_modules/fairshoe-client/package.json"), "utf8"));
  expect(manifest).not.toHaveProperty("scripts");
});

test("a strictly typed frontend plays in Node", async () => {
  expect(await playWith("frontend.js")).toEqual(PLAYED);
});

test("it also type-checks as a bundler resolves it", async () => {
  const flags = ["--strict", "--noEmit", "--module", "preserve", "--moduleResolution", "bundler", "--target", "es2022"];
  await expect(run(project, "npx", "--no-install", "tsc", ...flags, "frontend.ts")).resolves.toBe("");
});

test("bundled for a browser it plays, and leaves the pairing curve and the timelock until they are needed", async () => {
  const { metafile } = await build({
    absWorkingDir: project,
    entryPoints: ["frontend.ts"],
    outdir: "bundled",
    platform: "browser",
    format: "esm",
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
  });
  const onDemand = Object.values(metafile.outputs).flatMap(({ imports }) =>
    imports.filter(({ kind }) => kind === "dynamic-import"),
  );
  for (const part of ["bls", "timelock"]) expect(onDemand.map(({ path }) => path).join()).toContain(part);
  expect(await playWith("bundled/frontend.js")).toEqual(PLAYED);
});
