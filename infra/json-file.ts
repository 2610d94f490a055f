import { readFileSync, statSync } from "node:fs";
import { InputError, MAX_FILE_BYTES, parseJson, utf8TextOf } from "../shared/input-error.ts";

export function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error(`It is over the limit of ${MAX_FILE_BYTES / 1e6} MB.`);
    const text = utf8TextOf(readFileSync(path));
    if (text === undefined) throw new Error("It is not UTF-8 text. Save it as UTF-8.");
    return text;
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

export function readJson(path: string): unknown {
  return parseJson(readText(path), path);
}
