import { addsUp, type Verdict, verifyAsync, WrongOpening } from "../../sdk/verify.ts";
import { button, byId, type Child, fill, h, onSubmit } from "../parts/dom.ts";
import { download } from "../parts/download.ts";
import { languageMenu, speak } from "../parts/language.ts";
import { isRememberedAsOwn } from "../parts/own-evidence.ts";
import { t } from "../parts/words.ts";
import { failure } from "./failure.ts";
import { onFiles, readText } from "./files.ts";
import { describeKeys, isKeyFile, isServed, type KeySource, publishedKeys, typedKeys } from "./keys.ts";
import { cameFromTable, followLinkIn } from "./link.ts";
import { openerIn } from "./opener.ts";
import { replay, type TypedShoe, wholeShoeIn } from "./replay.ts";
import { type Dealt, report } from "./report.ts";
import { banner } from "./status.ts";
import { Unusable, unusable } from "./unusable.ts";

/** Something that the player gave. Its name is worded when shown, since the language can change. */
interface Source {
  name: () => string;
  read: () => Promise<string> | string;
  /** This device's table made it. */
  isOwn?: boolean;
}

const field = (id: string): HTMLInputElement => byId<HTMLInputElement>(id);
const result = byId("result");

/** The files or link last given, whether or not they were of use. A transcript would swamp the text box. */
let given: Source | undefined;
let latest: { work: () => Promise<Child[]> | Child[]; source?: Source } | undefined;
let lastKeys: KeySource | undefined;
/** The last evidence that is known, or that the player has said, to be from their own device. */
let vouchedFor: string | undefined;
/** What was in the box for a seed or beacon at the last check, and what it was checked with. */
let lastOpener = { typed: "", evidence: "" };
const checkedShoes = new Map<string, Dealt[]>();

async function currentKeys(): Promise<KeySource> {
  const typed = field("keys").value.trim();
  lastKeys = typed ? typedKeys(typed) : await publishedKeys();
  showKeys();
  return lastKeys;
}

/** Replaces the last result at once, so that an old verdict is never shown for new evidence. */
async function draw(check: NonNullable<typeof latest>): Promise<void> {
  latest = check;
  result.hidden = false;
  fill(result, banner("busy", t("verify.checking")));
  // A long shoe takes seconds, so the banner is given time to appear first.
  await new Promise((resolve) => setTimeout(resolve, 30));
  const outcome = await (async (): Promise<Child[]> => check.work())().catch((error) => [unusable(error)]);
  if (check !== latest) return;
  const name = check.source && h("p", { class: "source muted" }, t("source.named", { name: check.source.name() }));
  fill(result, name, ...outcome);
}

function show(work: () => Promise<Child[]> | Child[], source?: Source): void {
  void draw({ work, source });
  result.focus({ preventScroll: true });
  result.scrollIntoView();
}

/** A seed that was typed for other evidence, and does not fit this, is put away. */
async function verdictOn(evidence: string, { keys }: KeySource): Promise<Verdict> {
  const typed = field("opener").value;
  const isLeftOver = typed !== "" && typed === lastOpener.typed && evidence !== lastOpener.evidence;
  lastOpener = { typed, evidence };
  const options = { keys, ownDevice: evidence === vouchedFor || isRememberedAsOwn(evidence) };
  try {
    return await verifyAsync(evidence, { ...options, ...openerIn(typed) });
  } catch (error) {
    if (!isLeftOver || !(error instanceof WrongOpening || error instanceof Unusable)) throw error;
    field("opener").value = "";
    return verifyAsync(evidence, options);
  }
}

async function judge(text: string, isOwn = false): Promise<Child[]> {
  const evidence = await followLinkIn(text);
  if (isOwn) vouchedFor = evidence;
  const keys = await currentKeys();
  const verdict = await verdictOn(evidence, keys);
  const save = button(t("verify.save"), () => download("fairshoe-evidence.txt", evidence));
  if (!addsUp(verdict)) return [...failure(verdict, keys), h("p", { class: "row" }, save)];

  if (verdict.findings.some(({ code }) => code === "unsettled")) byId<HTMLDetailsElement>("opener-panel").open = true;
  const shoe = wholeShoeIn(verdict);
  if (shoe) {
    if (verdict.ok) checkedShoes.set(shoe.typed.seed, shoe.coups);
    for (const [id, value] of Object.entries(shoe.typed)) field(id).value = value;
  }
  const vouch = (): void => show(() => judge(text, true), latest?.source);
  const actions = h("p", { class: "row" }, save, shoe && button(t("verify.dealThisAgain"), dealAgain));
  return [...report(verdict, keys, vouch), actions];
}

function useKeys(text: string): void {
  field("keys").value = text;
  if (given || field("evidence").value) check();
  else show(async () => [banner("open", describeKeys(await currentKeys()), t("keys.next"))]);
}

/** Checks what is in the text box, or else what was last given. */
function check(): void {
  const pasted = field("evidence").value.trim();
  if (isKeyFile(pasted)) {
    field("evidence").value = "";
    useKeys(pasted);
    return;
  }
  if (pasted) given = undefined;
  const source = pasted ? { name: (): string => t("source.pasted"), read: (): string => pasted } : given;
  show(async () => {
    if (!source) throw new Unusable(t("unusable.nothing"));
    const text = await source.read();
    if (!text.trim()) throw new Unusable(t("unusable.empty", { name: source.name() }));
    return judge(text, source.isOwn);
  }, source);
}

function give(source: Source): void {
  given = source;
  field("evidence").value = "";
  check();
}

async function takeFiles(files: File[]): Promise<void> {
  if (files.length === 0) return;
  latest = undefined;
  fill(result, banner("busy", t("verify.checking")));
  // A file that cannot be read counts as evidence, so that the result says what is wrong with it.
  const texts = await Promise.all(files.map((file) => readText(file).catch(() => undefined)));
  const keysAt = texts.findIndex((text = "") => isKeyFile(text));
  if (keysAt >= 0) field("keys").value = texts[keysAt] ?? "";
  const [file, ...others] = files.filter((_, at) => at !== keysAt);
  if (file) {
    const read = (): Promise<string> | string => {
      if (others.length > 0) throw new Unusable(t("unusable.several"));
      return texts[files.indexOf(file)] ?? readText(file);
    };
    give({ name: () => [file, ...others].map(({ name }) => name).join(", "), read });
  } else useKeys(field("keys").value);
}

function takeLink(isOwn: boolean): void {
  // Unlike `decodeURIComponent`, this does not throw on an escape that is cut short.
  const fragment = new URLSearchParams(`text=${location.hash.replace(/[&+]/g, encodeURIComponent)}`).get("text");
  if (fragment) give({ name: () => t("source.link"), read: () => fragment, isOwn });
}

function dealAgain(): void {
  byId<HTMLDetailsElement>("seed-panel").open = true;
  const ids = ["seed", "client-seeds", "commitment", "rule", "decks"];
  const typed = Object.fromEntries(ids.map((id) => [id, field(id).value])) as TypedShoe;
  show(() => replay(typed, checkedShoes));
}

function showKeys(): void {
  if (lastKeys) fill(byId("keys-source"), describeKeys(lastKeys));
}

await speak();
byId("languages").append(
  languageMenu(() => {
    showKeys();
    if (latest) void draw({ ...latest });
  }),
);
byId("downloads").hidden = !isServed;
onSubmit(byId("evidence-form"), check);
onSubmit(byId("seed-form"), dealAgain);
onFiles(takeFiles);
byId("choose").addEventListener("click", () => field("file").click());
field("file").addEventListener("change", () => {
  void takeFiles([...(field("file").files ?? [])]);
  // Lets the same file be chosen again after it was edited.
  field("file").value = "";
});
addEventListener("hashchange", () => takeLink(false));

// A browser may have put back what was in the box, and a check will say what is wrong with that.
currentKeys().catch(() => undefined);
takeLink(cameFromTable());
