// The mark that links a checked answer to the verifier.
import type { Checked } from "../../../sdk/index.ts";
import { h, svg } from "../../parts/dom.ts";
import { evidenceFragment } from "../../parts/evidence-link.ts";
import { locale, t } from "../../parts/words.ts";
import { isWarning } from "../screen/trouble.ts";

const SHIELD = "M12 2.5l8 3v6c0 5-3.5 8.5-8 10c-4.5-1.5-8-5-8-10v-6z";

/** A round's mark is drawn again with each later round, and its evidence is packed only once. */
const fragments = new WeakMap<object, Promise<string>>();

/** Only a `Checked` answer can be given the mark. */
export function verifiedMark(checked: Checked<{ round: number } | { shoe: number }>): HTMLElement {
  const warned = checked.verdict.findings.some(isWarning);
  const isUntimed = checked.verdict.findings.some(({ code }) => code === "clocks-differ" || code === "late-acceptance");
  const word = t(isUntimed ? "mark.unproved" : "mark.verified");
  const verdict = warned && !isUntimed ? t("mark.warned") : word;
  const label =
    "round" in checked
      ? t("mark.openRound", { verdict, round: checked.round })
      : t("mark.openShoe", { verdict, shoe: checked.shoe });
  const sign = warned ? "M12 7v6M12 15v2" : "M8 12l3 3 5-6";
  const mark = h(
    "a",
    {
      class: warned ? "check warned" : "check",
      target: "_blank",
      rel: "noopener",
      referrerpolicy: "same-origin",
      title: label,
      "aria-label": label,
    },
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: SHIELD + sign })),
    h("span", {}, word),
  );
  const fragment = fragments.get(checked) ?? evidenceFragment(checked.evidence);
  fragments.set(checked, fragment);
  void fragment.then((packed) => mark.setAttribute("href", `verify?lang=${locale()}${packed}`));
  return mark;
}
