// One small change to a JSON value, for the house's lies and the player's edits.

export const WAYS = ["drop", "less", "more"];

function changeLeaf(value, way, pick) {
  const sign = way === "less" ? -1 : 1;
  if (typeof value === "number") return value + sign * (value > 1000 ? 1000 : 1);
  if (typeof value !== "string") return !value;
  if (/^\d{4}-.*Z$/.test(value)) return new Date(Date.parse(value) + sign * [1000, 120_000][pick % 2]).toISOString();
  const words = WORDS.find((list) => list.includes(value));
  if (words) return words.filter((word) => word !== value)[pick % (words.length - 1)];
  const at = pick % Math.max(value.length, 1);
  const digit = Number.parseInt(value[at], 16) || 0;
  return value.slice(0, at) + ((digit + sign + 16) % 16).toString(16) + value.slice(at + 1);
}

const WORDS = [
  ["player", "banker", "tie"],
  ["transfer", "seamless"],
  ["open", "closed", "closing", "frozen", "sealed", "shared"],
  ["cut-card", "ops", "restored", "refused", "timeout"],
  ["offer", "accepted", "receipt", "deal", "void", "forfeit"],
];

/** Gives a changed copy, or undefined to drop the value. `pick` chooses the part of a value that has parts. */
export function changed(value, way, pick) {
  if (value === null || typeof value !== "object") return way === "drop" ? undefined : changeLeaf(value, way, pick);
  const names = Object.keys(value);
  if (names.length === 0 || (way === "drop" && pick % 3 === 0)) return undefined;
  const name = names[pick % names.length];
  const part = changed(value[name], way, Math.floor(pick / names.length));
  if (!Array.isArray(value)) return { ...value, [name]: part };
  return value.toSpliced(Number(name), 1, ...(part === undefined ? [] : [part]));
}

export function withChange(object, { field, way, pick }) {
  return object[field] === undefined ? object : { ...object, [field]: changed(object[field], way, pick) };
}
