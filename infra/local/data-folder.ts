import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Level } from "level";
import * as z from "zod/mini";
import { parseInput } from "../../shared/contract/parse.ts";
import { InputError, parseJson } from "../../shared/input-error.ts";
import { readText } from "../json-file.ts";

export const FORMAT_VERSION = 1;

/** Reads a JSON object of ours, from a file or from a line of one. */
export function parseVersioned<T>(schema: z.ZodMiniType<T>, text: string, place: string): T {
  const { version, ...content } = parseInput(z.looseObject({ version: z.int() }), parseJson(text, place), place);
  if (version === FORMAT_VERSION) return parseInput(schema, content, place);
  throw new InputError(`${place} has format version ${version}, and this Fairshoe reads only ${FORMAT_VERSION}.`);
}

/** Where local mode keeps everything. A file is replaced whole, so a kill leaves the old one or the new. */
export class DataFolder {
  readonly root: string;
  /** LevelDB's lock is the system's, so it ends with the process however that dies. Node has none of its own. */
  readonly #lock: Level;

  private constructor(root: string) {
    this.root = root;
    mkdirSync(root, { recursive: true, mode: 0o700 });
    this.#lock = new Level(this.path("lock"));
  }

  static async open(path: string): Promise<DataFolder> {
    try {
      const folder = new DataFolder(resolve(path));
      await folder.#lock.open();
      return folder;
    } catch (error) {
      const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      throw new InputError(
        code === "LEVEL_LOCKED"
          ? `Another server is using the data folder ${path}. Stop it, or choose a folder with --data.`
          : `Cannot use ${path} as the data folder: ${message}`,
      );
    }
  }

  path(name: string): string {
    return join(this.root, name);
  }

  read<T>(name: string, schema: z.ZodMiniType<T>): T | undefined {
    const path = this.path(name);
    return existsSync(path) ? parseVersioned(schema, readText(path), path) : undefined;
  }

  write<T extends object>(name: string, content: T): T {
    const draft = this.path(`${name}.new`);
    const text = JSON.stringify({ version: FORMAT_VERSION, ...content }, null, 2);
    writeFileSync(draft, `${text}\n`, { mode: 0o600, flush: true });
    renameSync(draft, this.path(name));
    return content;
  }
}
