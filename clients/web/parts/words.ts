// The player's words. Messages are ICU MessageFormat, which the build compiles to functions.
import type common from "../languages/en/common.ts";
import type play from "../languages/en/play.ts";
import type verify from "../languages/en/verify.ts";

type English = typeof common & typeof play & typeof verify;
export type MessageKey = keyof English;
export type Catalog = Record<string, (values?: object) => string>;

/** `name` from `{name}` or `{name, plural, …}`. A plural's branch has a space or a `#` in it, and names nothing. */
type NameIn<Inside> = Inside extends `${infer Name}, plural,${string}`
  ? NameIn<Name>
  : Exclude<Inside, `${string}${" " | "#" | "{"}${string}` | "">;
type NamesIn<Message> = Message extends `${string}{${infer Rest}`
  ? (Rest extends `${infer Inside}}${string}` ? NameIn<Inside> : never) | NamesIn<Rest>
  : never;
type ValuesOf<Key extends MessageKey> = [NamesIn<English[Key]>] extends [never]
  ? []
  : [values: Record<NamesIn<English[Key]>, string | number>];

/** A message that takes no values. */
export type PlainKey = { [Key in MessageKey]: ValuesOf<Key> extends [] ? Key : never }[MessageKey];

let spoken = { catalog: {} as Catalog, locale: "en" };

export function setWords(catalog: Catalog, locale: string): void {
  spoken = { catalog, locale };
}

/** The tag to give `Intl`. It keeps the player's region, since Mexico and Spain write amounts differently. */
export function locale(): string {
  return spoken.locale;
}

export function t<Key extends MessageKey>(key: Key, ...[values]: ValuesOf<Key>): string {
  return spoken.catalog[key]?.(values) ?? key;
}

/** "A, B and C". */
export function listOf(items: string[]): string {
  return new Intl.ListFormat(locale()).format(items);
}

export function dateAndTime(time: string | number): string {
  return new Date(time).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "long" });
}
