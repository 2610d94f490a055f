import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { FUNCTION_NAMES } from "../../shared/contract/settings.ts";
import { temporaryFolder } from "../support/server.js";
import { compile, ENV, freshRepository, INSTALL_MS, projectWith, ROOT, run } from "./project.js";

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const asWeUse = (...names) => names.map((name) => `${name}@${devDependencies[name]}`);

const FRONTEND = `
import { startDemo } from "fairshoe/client";
export { lockTo } from "fairshoe/lock";
import { exactOdds } from "fairshoe/rules";
import { verify } from "fairshoe/verify";

export async function play(url: string) {
  const table = await startDemo(url);
  // @ts-expect-error There is no such bet.
  await table.play({ dragon: 2500 }).catch(() => {});
  const round = await table.play({ banker: 2500 });
  // @ts-expect-error A total is a number.
  round.banker.total satisfies string;
  const verdict = verify(round.evidence, { keys: table.keys });
  return { level: verdict.ok && verdict.level, edge: exactOdds(table.view.game).bets.banker?.houseEdge };
}`;

const CDK_APP = `
import { App } from "aws-cdk-lib";
import { FairshoeStack } from "fairshoe/cdk";
new FairshoeStack(new App({ outdir: "cdk.out", autoSynth: true }), "Baccarat", { demo: true });`;

let repository;
beforeAll(async () => {
  repository = await freshRepository();
});

/** In a process group of its own, since npx does not pass a signal on. */
async function serve(cwd, command, ...args) {
  const options = { cwd, env: ENV, detached: true, stdio: ["ignore", "pipe", "inherit"] };
  const child = spawn(command, [...args, "serve", "--port", "0", "--json"], options);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), once(child, "close")]);
  if (typeof line !== "string") throw new Error(`fairshoe serve exited with ${line}`);
  onTestFinished(() => process.kill(-child.pid, "SIGKILL"));
  return JSON.parse(line).url;
}

const SOURCES = {
  "a local git URL": async () => `git+file://${repository}`,
  "npm pack": async () => join(repository, JSON.parse(await run(repository, "npm", "pack", "--json"))[0].filename),
};

describe.each(Object.keys(SOURCES))("installed from %s", { timeout: INSTALL_MS }, (source) => {
  let project;
  beforeAll(async () => {
    project = await projectWith(await SOURCES[source](), ...asWeUse("typescript"));
  }, INSTALL_MS);

  test("it brings no CDK, no build tool, no tlock-js, and no AWS SDK, whose later releases need a newer Node", () => {
    const installed = readdirSync(join(project, "node_modules"));
    expect(installed).toContain("fairshoe");
    expect(installed.filter((name) => /cdk|constructs|esbuild|vitest|tlock|aws-sdk|smithy/.test(name))).toEqual([]);
  });

  test("npx fairshoe serve deals a round to a typed frontend, and serves its pages", async () => {
    const url = await serve(project, "npx", "--no-install", "fairshoe");
    await compile(project, "frontend.ts", FRONTEND);
    const script = `import { play } from "./frontend.js"; console.log(JSON.stringify(await play("${url}")));`;
    const played = JSON.parse(await run(project, "node", "--input-type=module", "--eval", script));
    expect(played).toEqual({ level: "proved", edge: expect.closeTo(0.010579, 6) });
    for (const path of ["/play", "/openapi.json"]) expect((await fetch(url + path)).status).toBe(200);
    const page = (await run(project, "node", "--print", 'require.resolve("fairshoe/verify.html")')).trim();
    expect(readFileSync(page, "utf8")).toBe(await (await fetch(`${url}/verify`)).text());
  });

  test("with CDK added, a three-line app synthesises, with the functions' code", async () => {
    await run(project, "npm", "install", ...asWeUse("aws-cdk-lib", "constructs", "@types/node"));
    // CDK's own declarations do not compile under exactOptionalPropertyTypes.
    await compile(project, "app.ts", CDK_APP, "--types", "node", "--exactOptionalPropertyTypes", "false");
    await run(project, "node", "app.js");
    const { Resources } = JSON.parse(readFileSync(join(project, "cdk.out/Baccarat.template.json"), "utf8"));
    const functions = Object.values(Resources).filter(({ Type }) => Type === "AWS::Lambda::Function");
    expect(functions).toHaveLength(FUNCTION_NAMES.length);
    for (const { Properties } of functions)
      expect(existsSync(join(project, `cdk.out/asset.${Properties.Code.S3Key.replace(".zip", "")}/index.mjs`))).toBe(
        true,
      );
  });
});

describe("installed globally", { timeout: INSTALL_MS }, () => {
  const install = (prefix, source) => run(prefix, "npm", "install", "--global", "--prefix", prefix, source);

  test("from npm pack, the command serves and plays", async () => {
    const prefix = temporaryFolder();
    await install(prefix, await SOURCES["npm pack"]());
    const fairshoe = join(prefix, "bin/fairshoe");
    expect(await run(prefix, fairshoe, "smoke", await serve(prefix, fairshoe))).toContain("deals and proves a round");
  });

  test("from a git URL, which npm cannot do, it says what to do instead", async () => {
    await expect(install(temporaryFolder(), `git+file://${repository}`)).rejects.toThrow("Run `npm pack <git URL>`");
  });
});

test("a checkout installs what a pulled lock file adds", { timeout: INSTALL_MS }, async () => {
  const checkout = await freshRepository();
  const help = () => run(checkout, "npm", "run", "-s", "cli", "--", "--help");
  const before = await help();
  rmSync(join(checkout, "node_modules/zod"), { recursive: true });
  utimesSync(join(checkout, "package-lock.json"), new Date(), new Date());
  expect(await help()).toBe(before);
  expect(existsSync(join(checkout, "node_modules/zod"))).toBe(true);
});
