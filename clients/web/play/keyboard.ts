import { h } from "../parts/dom.ts";
import { type PlainKey, t } from "../parts/words.ts";

const SHORTCUTS: [keys: string, meaning: PlainKey][] = [
  ["1–6", "keys.chip"],
  ["P, B, T", "keys.bet"],
  ["Enter", "keys.focused"],
  ["Delete", "keys.takeBack"],
  ["U, C", "keys.undo"],
  ["R, X", "keys.repeat"],
  ["D", "keys.deal"],
  ["S", "keys.peel"],
];

/** A key presses the first control that names it in `aria-keyshortcuts`. */
export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    // A key that is held down must not place bet after bet.
    if (event.repeat && event.key === "Enter") event.preventDefault();
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open], select:focus")) return;
    // On a layout with no Latin letters, a key is the letter that a Latin one has in its place.
    const key = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^Key/, "");
    const controls = [...document.querySelectorAll<HTMLElement>("[aria-keyshortcuts]")];
    controls.find((control) => control.getAttribute("aria-keyshortcuts") === key)?.click();
  });
}

export function shortcutList(): HTMLElement {
  const items = SHORTCUTS.map(([keys, meaning]) => h("li", {}, h("kbd", {}, keys), ` ${t(meaning)}`));
  return h("ul", { class: "shortcuts" }, ...items);
}
