// Follows a page of the manual as a reader would, in one terminal, and compares each answer with the one shown.
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const read = (page) => readFileSync(join(ROOT, page), "utf8");

/** These follow from the cards, so only their type is compared. */
const BY_LUCK = ["winner", "returned", "commission"];

export function blocksIn(text) {
  return [...text.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, code]) => ({ language, code }));
}

/** An ellipsis stands for any text, and columns may be of any width. */
const pattern = (shown) =>
  shown
    .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
    .replaceAll("…", ".*")
    .replace(/ {2,}/g, " +");

function like(shown, name, dealt) {
  if (BY_LUCK.includes(name) || (dealt && name === "balance")) return expect.any(shown.constructor);
  if (typeof shown === "string") return expect.stringMatching(`^${pattern(shown)}$`);
  if (Array.isArray(shown)) return shown.map((each) => like(each, name, dealt));
  if (typeof shown !== "object") return shown;
  const afterPlay = dealt || "winner" in shown || shown.status === "closed";
  return Object.fromEntries(Object.entries(shown).map(([key, each]) => [key, like(each, key, afterPlay)]));
}

/** `swaps` puts the test's own addresses and folders in place of the page's. */
export function openTerminal({ cwd, env, swaps }) {
  const shell = spawn("sh", ["-e"], { cwd, env, detached: true });
  let output = "";
  for (const stream of [shell.stdout, shell.stderr]) stream.on("data", (chunk) => (output += chunk));
  const swapped = (text) => Object.entries(swaps).reduce((all, [from, to]) => all.replaceAll(from, to), text);

  async function type(commands) {
    output = "";
    // Braces and a closed input keep a command from reading the lines after it.
    shell.stdin.write(`{\n${swapped(commands)}\n} < /dev/null\necho "<done>"\n`);
    await expect.poll(() => output.includes("<done>") || shell.exitCode !== null, { timeout: 600_000 }).toBe(true);
    expect(shell.exitCode, `${commands}\n${output}`).toBe(null);
    return output.replace("<done>\n", "");
  }

  /** Saves each block that starts with its file's name, and types each block of commands. */
  async function follow(blocks) {
    let answer;
    for (const { language, code } of blocks) {
      const file = /^\/\/ (\S+)\n/.exec(code)?.[1];
      if (file) writeFileSync(join((await type("pwd")).trim(), file), swapped(code));
      else if (language === "sh") answer = await type(code);
      else if (language === "json")
        expect(JSON.parse(answer.match(/^\{.*/m))).toMatchObject(like(JSON.parse(swapped(code))));
      // A program in the background answers later.
      else if (language === "text")
        await expect.poll(() => output, { timeout: 30_000 }).toMatch(new RegExp(pattern(code.trim())));
    }
    return answer;
  }

  return { type, follow, close: () => process.kill(-shell.pid) };
}
