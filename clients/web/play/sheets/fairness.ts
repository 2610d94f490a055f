// The player's side of the proof: their seed, each shoe's seed and records, and the bets that the house did not take.

import { totalStake } from "../../../../shared/rules/index.ts";
import { type Checked, type Finding, InputError, type Table, type Transcript } from "../../../sdk/index.ts";
import { button, type Child, dataTable, facts, fill, h } from "../../parts/dom.ts";
import { saveEvidence } from "../../parts/evidence-link.ts";
import { findingText } from "../../parts/findings.ts";
import { money } from "../../parts/money.ts";
import { t } from "../../parts/words.ts";
import { actionView } from "../paint/actions.ts";
import { verifiedMark } from "../paint/mark.ts";
import { isWarning } from "../screen/trouble.ts";
import type { Seat } from "../seat.ts";
import { shownFacts } from "../state/deal.ts";
import { takesChips } from "../state/phase.ts";
import { task } from "./task.ts";

const SHOES_A_PAGE = 5;

export async function saveTranscript(table: Table, shoe: number): Promise<Checked<Transcript>> {
  const transcript = await table.transcript(shoe);
  saveEvidence(`fairshoe-shoe-${shoe}.json`, transcript.evidence);
  return transcript;
}

/** Saved as they are typed, so that there is nothing to forget to confirm. */
function ownSeed(table: Table): Child[] {
  const isSealed = table.view.dealing === "sealed";
  const outcome = h("p", { role: "status" });
  const save = (): void => {
    try {
      table.setSeed(input.value);
      fill(outcome, t(!input.value ? "fairness.noWords" : isSealed ? "fairness.wordsMixed" : "fairness.wordsSaved"));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      fill(outcome, h("span", { class: "refused" }, t("fairness.wordsRefused")));
    }
  };
  const typing = { spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
  const input = h("input", { value: table.typedSeed, ...typing, input: save });
  return [
    h("h3", {}, t("fairness.ownSeed")),
    h("p", {}, t(isSealed ? "fairness.aboutMixedWords" : "fairness.aboutWords")),
    h("label", { class: "field" }, t("fairness.words"), input),
    outcome,
  ];
}

/** A shoe that has dealt nothing and refused nothing has nothing to prove. */
function canEnd({ state, table }: Seat, shoe: number): boolean {
  const { view } = state.facts;
  const isUsed = view.coup > 1 || table.unanswered.some((bet) => bet.shoe === shoe);
  return state.access !== "read" && view.kind === "private" && view.shoe === shoe && isUsed && takesChips(state);
}

function shoeRow(seat: Seat, shoe: number, redraw: () => void): HTMLElement {
  const { view, seeds } = shownFacts(seat.state);
  const isLive = shoe === view.shoe && view.offer !== undefined;
  const seedView = (seed?: string): Child =>
    seed ? facts({ [t("fairness.seed")]: seed }) : isLive && t("fairness.secret");
  const outcome = h("div", { class: "stack", role: "status" }, seedView(seeds[shoe]));
  const told = (transcript: Checked<Transcript>): Child[] => [
    seedView(transcript.seed),
    h("p", {}, verifiedMark(transcript)),
  ];
  const end = async (): Promise<Child[]> => {
    await seat.endShoe(shoe);
    redraw();
    return [];
  };
  return h(
    "li",
    { class: "stack", "data-shoe": shoe },
    h("b", {}, t("shoe.number", { shoe })),
    outcome,
    h(
      "p",
      { class: "row" },
      task(seat, t("fairness.download"), outcome, () => saveTranscript(seat.table, shoe).then(told)),
      !isLive &&
        !seeds[shoe] &&
        task(seat, t("fairness.showSeed"), outcome, () => seat.table.transcript(shoe).then(told)),
      canEnd(seat, shoe) && task(seat, t("fairness.endShoe"), outcome, end),
    ),
  );
}

function shoes(seat: Seat, redraw: () => void): Child[] {
  const { view } = shownFacts(seat.state);
  const list = h("ol", { class: "shoes" });
  // A new shoe has no records yet, and the one before it is the one that the player is after.
  let next = view.coup === 1 && view.shoe > 1 && !canEnd(seat, view.shoe) && view.offer ? view.shoe - 1 : view.shoe;
  const addPage = (): void => {
    for (let added = 0; added < SHOES_A_PAGE && next >= 1; added++) list.append(shoeRow(seat, next--, redraw));
    more.hidden = next < 1;
  };
  const more = h("p", {}, button(t("fairness.earlierShoes"), addPage));
  addPage();
  return [h("h3", {}, t("fairness.shoes")), h("p", {}, t("fairness.aboutShoes")), list, more];
}

function reports({ state: { findings, failures, view } }: Table): Child[] {
  const list = (title: string, items: Child[][]): Child[] =>
    items.length > 0 ? [h("h3", {}, title), h("ul", {}, ...items.map((item) => h("li", {}, ...item)))] : [];
  const told = (test: (finding: Finding) => boolean): Child[][] =>
    findings.filter(test).map((finding) => [findingText(finding, view.currency)]);
  const failed = failures.map((evidence) => [`${t("fairness.failed")} `, actionView({ kind: "evidence", evidence })]);
  return [
    ...list(t("fairness.warnings"), [...failed, ...told(isWarning)]),
    ...list(
      t("fairness.moved"),
      told(({ code }) => code === "funded"),
    ),
  ];
}

function unanswered({ unanswered: bets, view: { currency } }: Table): Child[] {
  if (bets.length === 0) return [];
  const rows = bets.map(({ round, code, bets: stakes, wouldHaveReturned }) => [
    String(round),
    t(code === "round-void" ? "round.void" : "fairness.refused"),
    money(totalStake(stakes), currency),
    wouldHaveReturned === undefined ? t("fairness.notKnownYet") : money(wouldHaveReturned, currency),
  ]);
  return [
    h("h3", {}, t("fairness.notTaken")),
    h("p", {}, t("fairness.aboutNotTaken")),
    dataTable([t("fairness.round"), t("fairness.reason"), t("fairness.stake"), t("fairness.wouldReturn")], rows),
  ];
}

export function fairnessOf(seat: Seat): HTMLElement {
  const sheet = h("div", { class: "stack", tabindex: -1 });
  const draw = (): void => {
    const { kind, dealing, offer, round, commitment } = shownFacts(seat.state).view;
    const plays = offer !== undefined && seat.state.access !== "read";
    fill(
      sheet,
      plays && h("p", {}, t(`fairness.${dealing === "sealed" ? dealing : kind}`)),
      plays && dealing === "open" && h("p", {}, t("board.open")),
      plays && facts({ [t("fairness.commitment", { round })]: commitment }),
      ...(plays && kind === "private" ? ownSeed(seat.table) : []),
      ...reports(seat.table),
      ...shoes(seat, redraw),
      ...unanswered(seat.table),
    );
  };
  const redraw = (): void => {
    draw();
    sheet.focus({ preventScroll: true });
  };
  draw();
  return sheet;
}
