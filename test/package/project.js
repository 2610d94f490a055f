// Projects outside the checkout, and the tools that a user would run in them.
import { execFile } from "node:child_process";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { temporaryFolder } from "../support/server.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const INSTALL_MS = 900_000;

/** `npm run` puts the checkout's tools on the PATH, where they would hide what a package lacks. */
export const ENV = {
  ...process.env,
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":"),
  npm_config_local_prefix: undefined,
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_prefer_offline: "true",
  npm_config_update_notifier: "false",
  AWS_EC2_METADATA_DISABLED: "true",
  REDOCLY_TELEMETRY: "off",
  REDOCLY_SUPPRESS_UPDATE_NOTICE: "true",
};

/** Resolves to standard output. A failure's message has both outputs. */
export async function run(cwd, command, ...args) {
  const { stdout } = await promisify(execFile)(command, args, {
    cwd,
    env: ENV,
    maxBuffer: Number.POSITIVE_INFINITY,
  }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

export async function projectWith(...packages) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "package.json"), '{"private":true,"type":"module"}');
  await run(folder, "npm", "install", ...packages);
  return folder;
}

/** Checks a TypeScript file strictly, with the declarations that it imports, and compiles it. */
export function compile(folder, file, source, ...flags) {
  writeFileSync(join(folder, file), source);
  return run(
    folder,
    "npx",
    "--no-install",
    "tsc",
    "--strict",
    "--exactOptionalPropertyTypes",
    "--module",
    "nodenext",
    "--target",
    "es2023",
    ...flags,
    file,
  );
}

/** A new repository of the working tree as it stands, with nothing installed or built. */
export async function freshRepository() {
  const folder = temporaryFolder();
  const files = (await run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  await run(folder, "git", "init");
  await run(folder, "git", "add", "--all");
  await run(
    folder,
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "--quiet",
    "-m",
    "All",
  );
  return folder;
}
