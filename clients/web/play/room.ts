// Joins a seat to the browser: presses become events, and each new state is painted.
import type { Checked, Round, Table } from "../../sdk/index.ts";
import { byId, fill, onPress } from "../parts/dom.ts";
import { languageMenu } from "../parts/language.ts";
import { note } from "../parts/note.ts";
import { t } from "../parts/words.ts";
import { connectHost } from "./host.ts";
import { hostNews } from "./host-news.ts";
import { listenForShortcuts } from "./keyboard.ts";
import { type Link, renewLink } from "./link.ts";
import { notesOf } from "./memory.ts";
import type { Perform } from "./paint/actions.ts";
import { stillness } from "./paint/hands.ts";
import { paint, whenChanged } from "./paint/paint.ts";
import { screenOf } from "./screen/screen.ts";
import { Seat } from "./seat.ts";
import { fairnessOf, saveTranscript } from "./sheets/fairness.ts";
import { historyOf } from "./sheets/history.ts";
import { paintRealityCheck } from "./sheets/reality-check.ts";
import { rulesOf } from "./sheets/rules.ts";
import { openSheet } from "./sheets/sheet.ts";
import type { State } from "./state/state.ts";

function listen(seat: Seat): void {
  const edit = (edit: "undo" | "clear" | "repeat" | "double") => (): void => seat.dispatch({ type: "edit", edit });
  const openHistory = (): void => openSheet(t("nav.history"), historyOf(seat));
  onPress({
    undo: edit("undo"),
    clear: edit("clear"),
    repeat: edit("repeat"),
    double: edit("double"),
    deal: () => seat.deal(),
    pass: () => seat.pass(),
    squeeze: () => seat.dispatch({ type: "squeeze", on: !seat.state.squeeze }),
    "open-rules": () => openSheet(t("nav.rules"), ...rulesOf(seat.state.facts.view)),
    "open-fairness": () => openSheet(t("nav.fairness"), fairnessOf(seat)),
    "open-history": openHistory,
    "reality-history": openHistory,
    "reality-play-on": () => seat.dispatch({ type: "play-on" }),
    "reality-quit": () => {
      seat.dispatch({ type: "quit" });
      byId("home").querySelector("a")?.click();
    },
  });
  listenForShortcuts();
  // Money may have moved, or another tab played, while the player was elsewhere.
  for (const type of ["focus", "online", "visibilitychange"]) addEventListener(type, () => seat.wake());
}

/** Returns the function that tells the framing page of each state. */
function joinHost(seat: Seat, firstLink: Link): (state: State) => void {
  let link = firstLink;
  const tell = connectHost(seat.state.page, {
    pause: () => seat.dispatch({ type: "pause", on: true }),
    resume: () => seat.dispatch({ type: "pause", on: false }),
    readBalance: () => seat.wake(),
    setToken(token: string): void {
      link = renewLink(link, token) ?? link;
      seat.renew(link.token);
    },
  });
  const report = hostNews(tell, note("sessionStorage", `${link.name}/unended`));
  return (state) => report(state, link.expiresAt);
}

export async function openRoom(table: Table, link: Link): Promise<void> {
  const { access, name } = link;
  const perform: Perform = (action) => {
    if (action.kind === "retry") seat.wake();
    if (action.kind === "dismiss") seat.dispatch({ type: action.event });
    if (action.kind === "bet-untimed") seat.dispatch({ type: action.kind });
    if (action.kind === "history") byId("open-history").click();
    if (action.kind === "proof")
      saveTranscript(table, action.shoe).catch((error) => seat.dispatch({ type: "failed", error }));
  };
  const replay = (round: Checked<Round>): void => {
    scrollTo(0, 0);
    seat.dispatch({ type: "replay", round });
  };
  const show = (state: State): void => {
    const screen = screenOf(state);
    paint(state, screen, { dispatch: (event) => seat.dispatch(event), perform });
    paintRealityCheck(state, screen.phase);
    tellHost(state);
    if (access === "read") whenChanged("archive", 0, () => fill(byId("archive"), historyOf(seat, replay)));
  };
  const seat: Seat = await Seat.take(table, access, {
    ...notesOf(name),
    show,
    isHidden: () => document.hidden,
    prefersStillness: () => stillness.matches,
  });

  const tellHost = joinHost(seat, link);
  byId("language").replaceWith(languageMenu(() => show(seat.state)));
  byId("lobby").hidden = true;
  byId("room").hidden = false;
  listen(seat);
  if (access === "read") show(seat.state);
  else void seat.watch();
}
