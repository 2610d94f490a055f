// A player edits what the SDK saved at an honest house, and hands it to the verifier.
import { isFor, payloadOf } from "./bets.js";
import { changed, WAYS } from "./change.js";
import { KEYS } from "./player.js";
import { returned } from "./rules.js";
import { signingKey } from "./vault.js";

const FILES = 3;
const RECORD = /eyJhbGci[\w-]*\.[\w-]+\.[\w-]{86}/g;
const OWN_KEY = signingKey("the player's own");
const recordsIn = (value) => JSON.stringify(value).match(RECORD) ?? [];
const aChange = (chance) => [chance.pick(WAYS), chance.between(0, 999_999)];

/** An earlier edit may have damaged it. */
function isReadable(jws) {
  try {
    return Boolean(payloadOf(jws));
  } catch {
    return false;
  }
}

/** Puts something else in one or in every place of one of the file's records. */
function replaceRecord(file, chance, replace) {
  const old = chance.pick(recordsIn(file).filter(isReadable));
  if (!old) return file;
  return JSON.parse(JSON.stringify(file)[chance.oneIn(2) ? "replace" : "replaceAll"](old, replace(old)));
}

function changedPayload(jws, chance) {
  const payload = payloadOf(jws);
  const field = payload.bets && chance.oneIn(2) ? "bets" : chance.pick(Object.keys(payload));
  return { ...payload, [field]: changed(payload[field], ...aChange(chance)) };
}

/** Each gives an edited copy. `all` is every file that this player saved. */
const EDITS = {
  changeField(file, chance) {
    const field = file.held && chance.oneIn(2) ? "held" : chance.pick(Object.keys(file));
    return { ...file, [field]: changed(file[field], ...aChange(chance)) };
  },
  changeRecord: (file, chance) =>
    replaceRecord(file, chance, (jws) => {
      const payload = Buffer.from(JSON.stringify(changedPayload(jws, chance))).toString("base64url");
      return jws.split(".").with(1, payload).join(".");
    }),
  signAgain: (file, chance) => ({
    ...replaceRecord(file, chance, (jws) => OWN_KEY.sign(changedPayload(jws, chance))),
    keys: { keys: [...KEYS.keys, OWN_KEY.jwk] },
  }),
  swapRecord: (file, chance, all) => replaceRecord(file, chance, () => chance.pick(recordsIn(all))),
  borrowField(file, chance, all) {
    const [field, value] = chance.pick(Object.entries(chance.pick(all)));
    return { ...file, [field]: Array.isArray(file[field]) && chance.oneIn(2) ? file[field].concat(value) : value };
  },
  reorder(file, chance) {
    const field = chance.pick(["records", "earlier"].filter((name) => Array.isArray(file[name])));
    if (!field) return file;
    const list = [...file[field]];
    const moved = list[chance.oneIn(2) ? "slice" : "splice"](chance.between(0, list.length), chance.between(1, 3));
    return { ...file, [field]: list.toSpliced(chance.between(0, list.length), 0, ...moved) };
  },
  addNote(file, chance, all) {
    const [held] = chance.pick(all).held ?? [];
    const [round, shoe] = [held?.request.round ?? 1, chance.between(1, 2)];
    const note = chance.pick([
      { code: "unanswered", held, refusal: "stopped", informed: true },
      { code: "late-acceptance", round, held },
      { code: "other-round", round },
      { code: "unasked-reveal", shoe },
    ]);
    return { ...file, notes: [note] };
  },
  /** Keeps only some records, in any order and any number of times. */
  paste(file, chance, all) {
    const pool = recordsIn(chance.oneIn(2) ? file : all);
    const start = chance.between(0, pool.length);
    const run = pool.slice(start, start + chance.between(1, 3));
    const some = Array.from({ length: chance.between(1, 4) }, () => chance.pick(pool));
    return { pasted: (chance.oneIn(2) ? some : [...run, ...run]).join("\n") };
  },
};

/** Remarks that are true of the records themselves, whoever shows them. */
const FROM_RECORDS = ["voided"];

function faultIn(verdict, text, keys, house) {
  if (verdict.failure?.proof) return `It blames the house: ${verdict.failure.proof.message}`;
  const accusation = verdict.findings?.find(
    ({ status, code, claimed }) => status === "warning" && !claimed && !FROM_RECORDS.includes(code),
  );
  if (keys && accusation) return `It warns: ${accusation.text}`;
  if (!keys && (verdict.ok || verdict.provedRounds?.length || verdict.owed?.length)) return "It needed no keys.";
  for (const { round, bets } of verdict.owed ?? []) {
    const receipt = house.table.records.find((record) => record.type === "receipt" && record.round === round);
    const shown = house.wire.flatMap(({ signed = [] }) => signed).find(({ payload }) => payload === receipt);
    if (shown && text.includes(shown.jws)) return `It owes round ${round}, which the same file settles.`;
    if (!receipt || !isFor({ ...receipt, bets }, receipt) || returned(bets) !== returned(receipt.bets))
      return `It owes ${returned(bets)} for round ${round}, which that bet never returned.`;
  }
}

export async function editFiles(product, chance, house, { files }) {
  const violations = [];
  if (files.length === 0) return { violations, count: 0 };
  const saved = chance.pick(files);
  const verdict = await product.verifyAsync(JSON.stringify(saved), { keys: KEYS, ownDevice: true });
  if (!verdict.ok) violations.push({ check: "saved", detail: `A file fails as saved: ${verdict.failure.message}` });

  for (let count = 0; count < FILES; count++) {
    const names = Array.from({ length: chance.between(1, 2) }, () => chance.pick(Object.keys(EDITS)));
    const edit = (file, name) => JSON.parse(JSON.stringify(EDITS[name](file, chance, files)));
    const file = names.reduce(edit, chance.pick(files));
    const text = file.pasted ?? JSON.stringify(file);
    const keys = chance.oneIn(4) ? undefined : KEYS;
    const opening = chance.oneIn(3) ? chance.pick(files).held?.[0]?.opening : undefined;
    const fault = await product.verifyAsync(text, { keys, opening }).then(
      (edited) => faultIn(edited, text, keys, house),
      (error) => (error instanceof product.InputError ? undefined : error.stack),
    );
    if (fault) violations.push({ check: "edit", detail: `After ${names.join(" and ")}: ${fault}`, text });
  }
  return { violations, count: FILES };
}
