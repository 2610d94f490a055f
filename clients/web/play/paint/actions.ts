// The buttons and links that a notice offers.
import { button, h } from "../../parts/dom.ts";
import { saveEvidence } from "../../parts/evidence-link.ts";
import { t } from "../../parts/words.ts";
import type { Action } from "../screen/trouble.ts";

/** The actions that need a table. */
export type Perform = (action: Action) => void;

export function actionView(action: Action, perform?: Perform): HTMLElement | false {
  const label = t(`action.${action.kind}`);
  switch (action.kind) {
    case "lobby":
      return h("a", { class: "button", href: action.url, target: "_top" }, label);
    case "cashier":
      // In a tab of its own, so that the table is still there afterwards.
      return h("a", { class: "button", href: action.url, target: "_blank", rel: "noopener" }, label);
    case "new-demo":
      return h("a", { class: "button", href: `play${location.search}` }, label);
    case "back":
      return history.length > 1 && button(label, () => history.back());
    case "reload":
      return button(label, () => location.reload());
    case "evidence":
      return button(label, () => saveEvidence("fairshoe-evidence.json", action.evidence));
    case "dismiss":
      return h(
        "button",
        { type: "button", class: "dismiss", "aria-label": label, click: () => perform?.(action) },
        "×",
      );
    default:
      return button(label, () => perform?.(action));
  }
}
