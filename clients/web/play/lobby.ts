// What shows before there is a table: the demo's choice of game, or why the table did not open.
import { ApiError, ConnectionError, type GameInfo, listGames, startDemo } from "../../sdk/index.ts";
import { cardFace } from "../parts/cards.ts";
import { byId, type Child, fill, h } from "../parts/dom.ts";
import { languageMenu } from "../parts/language.ts";
import { percent } from "../parts/money.ts";
import { betName, gameName } from "../parts/names.ts";
import { note } from "../parts/note.ts";
import { t } from "../parts/words.ts";
import { lockInWorker } from "./lock.ts";
import { actionView } from "./paint/actions.ts";
import { wayOn } from "./screen/notices.ts";
import { MAIN_BETS } from "./screen/spots.ts";
import { type Action, evidenceOf, reasonFor } from "./screen/trouble.ts";
import { codeOf, isFinal, isOutage } from "./state/errors.ts";
import type { State } from "./state/state.ts";

/** The fragment of the last demo table's address. No other token is ever stored. */
export const lastDemo = note<{ fragment: string; expiresAt?: string }>("localStorage", "demo");

const serviceUrl = (): string => new URL(".", location.href).href;

/** `content` is called again when the player picks another language. */
function show(content: () => [title: string, ...rest: Child[]]): void {
  const draw = (): void => {
    const [title, ...rest] = content();
    const fan = h("div", { class: "fan", "aria-hidden": "true" }, cardFace("KS"), cardFace("9H"));
    document.title = title;
    fill(byId("lobby"), languageMenu(draw), fan, h("h1", {}, title), ...rest);
  };
  draw();
  byId("lobby").hidden = false;
  byId("room").hidden = true;
}

function showClosedDoor(reason: () => string, actions: Action[]): void {
  show(() => [
    t("door.closed"),
    h("p", { role: "alert" }, reason()),
    h("p", { class: "row" }, ...actions.map((action) => actionView(action))),
    h("p", {}, h("a", { href: `verify${location.search}` }, t("lobby.verify"))),
  ]);
}

export function showWaiting(): void {
  show(() => [t("door.opening")]);
}

export function showCutLink(): void {
  showClosedDoor(() => `${t("door.cutLink")} ${t("notice.comeBack")}`, [{ kind: "back" }, { kind: "new-demo" }]);
}

export function showFailure(error: unknown, visit: Pick<State, "access" | "page">, proof?: object): void {
  const isOver = isFinal(error) || codeOf(error) === "not-found";
  const reason = (): string => {
    const mayHaveBet = isOutage(error) ? proof : codeOf(error) === "token-expired" && visit.access === "play";
    const stands = mayHaveBet && t("door.betsStand");
    return [reasonFor(error), stands, isOver && wayOn(visit).text].filter(Boolean).join(" ");
  };
  const [evidence = proof && ({ kind: "evidence", evidence: proof } as const)] = evidenceOf(error);
  const ways: Action[] = isOver ? wayOn(visit).actions : [{ kind: "reload" }];
  showClosedDoor(reason, evidence ? [evidence, ...ways] : ways);
}

function summary({ rule, commissionBps, bankerException, limits }: GameInfo): string {
  const sideBets = Object.keys(limits).length - MAIN_BETS.filter((bet) => limits[bet]).length;
  return [
    rule === "makccarat" && t("lobby.makccarat"),
    commissionBps ? t("lobby.commission", { commission: percent(commissionBps / 10_000) }) : t("lobby.noCommission"),
    bankerException !== "none" && t(`lobby.${bankerException}`),
    sideBets ? t("lobby.sideBets", { count: sideBets }) : t("lobby.mainBetsOnly"),
  ]
    .filter(Boolean)
    .join(" ");
}

async function sitDown(game: string): Promise<void> {
  showWaiting();
  try {
    const { table, token } = (await startDemo(serviceUrl(), { game, dealing: "sealed", makeLock: lockInWorker }))
      .access;
    location.hash = new URLSearchParams({ table, token }).toString();
  } catch (error) {
    const noRoute = (error instanceof ApiError || error instanceof ConnectionError) && error.status === 404;
    if (noRoute) showClosedDoor(() => t("door.noDemo"), [{ kind: "back" }]);
    else showFailure(error, { access: "demo", page: {} });
  }
}

function choice(game: GameInfo): HTMLElement {
  const edges = (["banker", "player"] as const).flatMap((bet) => {
    const odds = game.bets[bet];
    return odds ? `${betName(bet)} ${percent(odds.houseEdge, 2)}` : [];
  });
  return h(
    "button",
    { type: "button", class: "game", click: () => sitDown(game.id) },
    h("b", {}, gameName(game)),
    summary(game),
    h("small", {}, edges.length > 0 && t("lobby.edges", { edges: edges.join(" · ") })),
  );
}

export async function showLobby(): Promise<void> {
  const games = await listGames(serviceUrl());
  const left = lastDemo.read();
  const isLive = left && Date.parse(left.expiresAt ?? "") > Date.now();
  show(() => [
    t("lobby.title"),
    h("p", {}, t("lobby.intro")),
    isLive && h("a", { class: "button primary", href: left.fragment }, t("lobby.return")),
    h("div", { class: "games" }, ...games.map(choice)),
    h("p", {}, h("a", { href: `verify${location.search}` }, t("lobby.verify"))),
  ]);
}
