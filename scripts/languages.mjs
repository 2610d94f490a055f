// Compiles the pages' messages, so that a browser loads plain functions and no parser.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import MessageFormat from "@messageformat/core";
import compileModule from "@messageformat/core/lib/compile-module.js";
import { transform } from "esbuild";

/** @typedef {Record<string, string>} Messages */

const FOLDER = fileURLToPath(new URL("../clients/web/languages", import.meta.url));

/** English is the source. Each other language is a folder of JSON files, named by its tag. */
export const TRANSLATIONS = readdirSync(FOLDER, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== "en")
  .map(({ name }) => name);

/** @type {(part: string) => Promise<Messages>} */
export async function english(part) {
  const { code } = await transform(readFileSync(join(FOLDER, `en/${part}.ts`), "utf8"), { loader: "ts" });
  return (await import(`data:text/javascript;base64,${Buffer.from(code).toString("base64")}`)).default;
}

/** @type {(language: string) => Messages} */
export function translation(language) {
  const files = readdirSync(join(FOLDER, language)).map((file) => readFileSync(join(FOLDER, language, file), "utf8"));
  return Object.assign({}, ...files.map((text) => JSON.parse(text)));
}

/**
 * What one page says in one language. A message not yet translated stays English.
 * @type {(page: string, language: string) => Promise<Messages>}
 */
export async function messagesOf(page, language) {
  const source = { ...(await english("common")), ...(await english(page)) };
  const translated = language === "en" ? {} : translation(language);
  return Object.fromEntries(Object.entries(source).map(([key, text]) => [key, translated[key] ?? text]));
}

/**
 * Supplies `languages/catalogs.ts`, with a module for each language that is imported on demand.
 * @type {(page: string) => import("esbuild").Plugin}
 */
export const languagesOf = (page) => ({
  name: "languages",
  setup(build) {
    const loaders = ["en", ...TRANSLATIONS].map((tag) => `"${tag}": () => import("language:${tag}")`);
    build.onLoad({ filter: /languages.catalogs\.ts$/ }, () => ({ contents: `export const CATALOGS = {${loaders}};` }));
    build.onResolve({ filter: /^language:/ }, ({ path }) => ({ path: path.split(":")[1], namespace: "language" }));
    build.onLoad({ filter: /./, namespace: "language" }, async ({ path: language }) => ({
      contents: compileModule(new MessageFormat(language), await messagesOf(page, language)),
      resolveDir: FOLDER,
    }));
  },
});
