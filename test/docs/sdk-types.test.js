import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/server.js";

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

test("the first example of docs/sdk.md compiles under strict TypeScript", async () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(inRoot("docs/sdk.md"), "utf8"));
  const folder = temporaryFolder();
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2023",
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    paths: { "fairshoe-client": [inRoot("clients/sdk/index.ts")] },
  };
  writeFileSync(join(folder, "example.mts"), example);
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["example.mts"] }));
  const tsc = promisify(execFile)(process.execPath, [inRoot("node_modules/typescript/bin/tsc"), "-p", folder]);
  const { stdout, code } = await tsc.catch((error) => error);
  expect({ stdout, code }).toEqual({ stdout: "" });
});
