// Chooses the language, loads it, and lets the player switch.
import { present } from "../../../shared/assert.ts";
import { CATALOGS } from "../languages/catalogs.ts";
import { h } from "./dom.ts";
import { note } from "./note.ts";
import { type PlainKey, setWords, t } from "./words.ts";

/** The player's own choice is in the address too, which outlasts a reload even in a frame that has no storage. */
const CHOICE = "lang";
const stored = note<string>("localStorage", "language");
let chosen = stored.read();

const LANGUAGES = Object.keys(CATALOGS);

/** `zh-TW` and `zh-Hant` are both `zh-Hant`. Undefined for text that is no language tag. */
function writingOf(tag: string): string | undefined {
  try {
    const { language, script } = new Intl.Locale(tag).maximize();
    return `${language}-${script}`;
  } catch {
    return undefined;
  }
}

const languageOf = (tag: string): string | undefined => LANGUAGES.find((ours) => writingOf(ours) === writingOf(tag));

/** In markup, `data-t` names the message for an element's text, and `data-t-label` the one for its spoken label. */
function translateMarkup(): void {
  for (const element of document.querySelectorAll<HTMLElement>("[data-t], [data-t-label]")) {
    const { t: text, tLabel: label } = element.dataset;
    if (text) element.textContent = t(text as PlainKey);
    if (label) element.setAttribute("aria-label", t(label as PlainKey));
  }
}

let offered: string | undefined;
let latestRequest = 0;

/** Loads the language that the player chose, or else the session's, or else the browser's. `t` works after this. */
export async function speak(sessionLanguage: string | undefined = offered): Promise<void> {
  offered = sessionLanguage;
  const request = ++latestRequest;
  const asked = [chosen, new URLSearchParams(location.search).get(CHOICE), offered, ...navigator.languages];
  // Many backends write a locale as `zh_CN`.
  const wanted = asked.filter((tag) => typeof tag === "string").map((tag) => tag.replaceAll("_", "-"));
  const language = wanted.map(languageOf).find(Boolean) ?? "en";
  const catalog = await present(CATALOGS[language], "a language's messages")();
  if (request !== latestRequest) return;
  const regional = wanted.find((tag) => tag !== language && languageOf(tag) === language);
  setWords(catalog.default, regional ?? language);
  document.documentElement.lang = language;
  translateMarkup();
}

/** A menu of every language, each under its own name. `redraw` is called once the new one has loaded. */
export function languageMenu(redraw: () => void): HTMLSelectElement {
  const options = LANGUAGES.map((tag) => {
    const name = new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;
    const selected = tag === document.documentElement.lang;
    return h("option", { value: tag, lang: tag, selected }, name.charAt(0).toLocaleUpperCase(tag) + name.slice(1));
  });
  const change = (): void => {
    chosen = menu.value;
    stored.write(chosen);
    const address = new URL(location.href);
    address.searchParams.set(CHOICE, menu.value);
    history.replaceState(history.state, "", address);
    speak().then(redraw, () => {
      menu.value = document.documentElement.lang;
    });
  };
  const label = { "aria-label": t("language.label"), "data-t-label": "language.label" };
  const menu = h("select", { class: "language", ...label, change }, ...options);
  return menu;
}
