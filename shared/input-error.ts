/** Input that cannot be used. The message is for the person who gave it, and names the place and cause. */
export class InputError extends Error {
  override name = "InputError";
}

/** A later release wrote this. It may well be sound, and nothing in it may be skipped or guessed at. */
export class NeedsUpgrade extends InputError {
  override name = "NeedsUpgrade";
  readonly needsUpgrade = true;

  constructor(finding: string) {
    super(`${finding}, which this release of Fairshoe does not know. It needs an upgrade to read that.`);
  }
}

/** For a file that people write: a config, games, keys or a bet. */
export const MAX_FILE_BYTES = 1_000_000;

export function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${what} is not valid JSON: ${(error as Error).message.replace(/\p{Cc}/gu, " ")}`);
  }
}

/** Undefined for any other encoding. UTF-16 without a byte-order mark is valid UTF-8, but full of zeros. */
export function utf8TextOf(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0) ? undefined : new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
