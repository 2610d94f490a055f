import { betEntries } from "../../../../shared/rules/index.ts";
import type { TableView } from "../../../sdk/index.ts";
import { type Child, dataTable, h } from "../../parts/dom.ts";
import { currencyName, money, percent, range } from "../../parts/money.ts";
import { betName, payRules } from "../../parts/names.ts";
import { t } from "../../parts/words.ts";
import { shortcutList } from "../keyboard.ts";

const paragraph = (text: string): HTMLElement => h("p", {}, text);

function thirdCards({ game }: TableView): Child[] {
  if (game.rule === "makccarat") return [paragraph(t("rules.makccarat"))];
  return [
    paragraph(t("rules.puntoBanco")),
    dataTable(
      [t("rules.bankerHas"), t("rules.bankerDraws")],
      [
        ["0–2", "0–9"],
        ["3", "0–7, 9"],
        ["4", "2–7"],
        ["5", "4–7"],
        ["6", "6–7"],
        ["7", t("rules.neverDraws")],
      ],
    ),
  ];
}

function payTable({ game, limits, currency }: TableView): HTMLElement {
  const bets = betEntries(limits).map(([bet, limit]) => {
    const closes = limit.lastCoup ? [t("rules.closes", { coups: limit.lastCoup })] : [];
    const terms = t("rules.terms", {
      limits: `${range(limit, currency)} ${currencyName(currency)}`,
      edge: percent(game.bets[bet]?.houseEdge ?? 0, 2),
    });
    return h(
      "li",
      {},
      h("div", {}, h("b", {}, betName(bet)), h("p", { class: "muted" }, terms)),
      h("div", {}, ...[...payRules(bet, game), ...closes].map(paragraph)),
    );
  });
  return h("ul", { class: "pay-table" }, ...bets);
}

function customs({ game }: TableView): Child[] {
  const sign = (kind: string, meaning: string): HTMLElement => h("p", {}, h("i", { class: `honour ${kind}` }), meaning);
  return [
    h("h3", {}, t("rules.shared")),
    paragraph(t("rules.clock", { seconds: game.bettingSeconds })),
    sign("holds-shoe", t("rules.holdsShoe")),
    sign("turns-cards", t("rules.turnsCards")),
    paragraph(t("rules.honours")),
  ];
}

/** A regulator asks which software deals. The line stays empty if the service does not say. */
function buildLine(): HTMLElement {
  const line = h("p", { class: "muted build" });
  fetch("health")
    .then((response) => response.json())
    .then(({ version, build }) => version && build && line.append(t("rules.build", { version, build })))
    .catch(() => {});
  return line;
}

export function rulesOf(table: TableView): Child[] {
  const { decks, cutCard } = table.game;
  return [
    paragraph(t("rules.aim")),
    h("h3", {}, t("rules.bets")),
    payTable(table),
    table.opposingBets === false && paragraph(t("slip.opposingBets")),
    table.maxReturn !== undefined && paragraph(t("slip.maxReturn", { amount: money(table.maxReturn, table.currency) })),
    h("p", { class: "muted" }, t("rules.edge", { decks, cutCard })),
    h("h3", {}, t("rules.thirdCards")),
    ...thirdCards(table),
    ...(table.kind === "shared" ? customs(table) : []),
    h("h3", {}, t("squeeze.toggle")),
    paragraph(t("rules.squeeze")),
    h("h3", {}, t("rules.keyboard")),
    shortcutList(),
    buildLine(),
  ];
}
