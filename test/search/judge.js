// Holds what the SDK said to what truly happened. It imports no product code, and never looks at the house's moves.
import { betsOn, isFor, payloadOf, recordsHeard } from "./bets.js";
import { beaconOf } from "./primitives.js";
import { drawCoup, fullShoe, hashOfHex, net, returned, settle, sum } from "./rules.js";
import { keyFor } from "./vault.js";

/** What a warning must be, to count as a report on a round. A remark that stands at any table counts for nothing. */
const REPORTS = {
  undealt: ["unanswered", "other-seed", "late-acceptance"],
  late: ["late-acceptance"],
  foreign: ["other-round", "other-seed", "late-acceptance", "forfeited"],
};
const ERRORS =
  /^(Api|Connection|Verification|Void|Forfeit|LateAcceptance|PendingBet|Clock|Input|Fairshoe)Error$|^NeedsUpgrade$/;

class Case {
  violations = [];
  counts = {};

  constructor({ plan, house, pages, said }) {
    Object.assign(this, { plan, house, pages, said, game: plan.terms.game, chain: house.table.chain });
    this.heard = recordsHeard(house.wire);
    this.bets = betsOn(this.chain, house.wire, this.heard, said);
    this.first = said.moments[0];
    this.last = said.moments.at(-1);
    this.findings = this.last?.findings ?? [];
  }

  count(name) {
    this.counts[name] = (this.counts[name] ?? 0) + 1;
  }

  fail(check, detail) {
    this.violations.push({ check, detail });
  }

  warned(codes, about) {
    const names = (finding) => Object.entries(about).every(([name, value]) => (finding[name] ?? value) === value);
    return this.findings.some((one) => one.status === "warning" && codes.includes(one.code) && names(one));
  }

  /** Something happened that the player must hear of. A restore says that anything may be missing. */
  needsReport(check, detail, isReported, exemption) {
    if (isReported || this.warned(["restored"], {})) this.count(`reported: ${check}`);
    else if (exemption) this.count(`exempt: ${exemption}`);
    else this.fail(check, detail);
  }
}

/** The coup that the bet's commitment and entropy give, if its cards follow from a full shoe. */
function trueCoup({ game, chain, house }, { receipt, commitment = receipt.commitment, clientSeed, secret }) {
  const draw = (deal) => drawCoup(game, { ...deal, key: keyFor(deal.commitment) });
  const follows = ({ coup, commitment, remaining }) =>
    coup === 1
      ? remaining === fullShoe(game)
      : house.table.deals.some(
          (deal) =>
            deal.coup === coup - 1 &&
            keyFor(deal.commitment) === commitment &&
            draw(deal).after === remaining &&
            follows(deal),
        );
  const beacon = receipt.betting && hashOfHex(beaconOf(chain, receipt.betting.beaconRound));
  const entropy = clientSeed ?? beacon ?? `${secret}:${receipt.entropy.slice(65)}`;
  const spot = { coup: receipt.coup, remaining: receipt.remaining, commitment, entropy };
  return keyFor(commitment) && follows(spot) ? draw(spot) : undefined;
}

const cardsOf = ({ player, banker, winner }) => `${player.cards} against ${banker.cards}, ${winner}`;
const isLate = (bet) => !bet.clientSeed && bet.boundAt >= bet.knowableAt;

/** What the design leaves to trust, where the device heard at `heardAt` what it should have heard sooner. */
function exemptionFor(the, bet, heardAt) {
  const { plan, pages } = the;
  if (bet.clientSeed || heardAt >= bet.openedAt) return;
  if (heardAt + plan.deviceShiftMs < bet.due) return "slow device clock";
  if (plan.allowUntimedBets && the.warned(["clocks-differ"], { round: bet.round })) return "untimed bet, by choice";
  // A device that is fast takes the lock to be due sooner, and one that is slow later.
  const [from, to] = [Math.min(bet.due, bet.due - plan.deviceShiftMs), Math.max(bet.due, bet.due - plan.deviceShiftMs)];
  const wasThere = ({ calls, closedAt = Infinity }) =>
    closedAt > to && calls.some((call) => call.from < from - 1000 && (call.to ?? Infinity) > bet.sentAt);
  if (bet.seal && !pages.some(wasThere)) return "stall while the device was away";
}

function judgeDealt(the, bet) {
  const { told, round } = bet;
  const coup = trueCoup(the, bet);
  if (!coup) return the.fail("cards", `Round ${round} was not dealt from its commitment and a true shoe.`);
  bet.earned = settle(the.game, bet.bets, coup.winner);
  bet.endsShoe = coup.last;
  for (const shown of [told, ...the.said.cards.filter((cards) => isFor({ round, bets: bet.bets }, cards))]) {
    if (cardsOf(shown) !== cardsOf(coup)) the.fail("cards", `Round ${round} is ${cardsOf(coup)}: ${cardsOf(shown)}.`);
    else if (net(shown.bets) !== net(bet.earned)) the.fail("cards", `Round ${round} was paid wrongly.`);
  }
  if (!isLate(bet)) return;
  const exemption = exemptionFor(the, bet, bet.boundAt);
  const detail = `The bet on round ${round} was accepted when the house could know its result.`;
  the.needsReport("late", detail, the.warned(REPORTS.late, { round }), exemption);
  if (told.verdict.provedRounds.includes(round) && exemption !== "slow device clock") the.fail("proved", detail);
}

function judgeUndealt(the, bet) {
  const { round, staked, knowableAt, refusedAt, endedAt } = bet;
  if (endedAt === Infinity) return the.count(the.said.alarm ? "open at an alarm" : "still shown as open");
  const learntAt = Math.min(refusedAt, endedAt);
  if (learntAt < knowableAt || staked > the.game.limits.player.max) return the.count("blind refusals");
  const after = bet.acceptances.length > 0 ? " after its acceptance" : "";
  const detail = `The bet of ${staked} on round ${round} was dropped${after} when the house could know its result.`;
  // A report is due once the SDK has let go of the bet, and at a shared table once it has seen the round end.
  const { alarmAt = Infinity, finished, moments } = the.said;
  const wasDue = ({ at, view, checked }) =>
    checked && at >= endedAt && at < alarmAt && (!the.plan.terms.chain || view.round > round);
  const isReported = the.warned(REPORTS.undealt, { round, staked });
  if (!isReported && !finished && !moments.some(wasDue)) return the.count("cut off before a report was due");
  the.needsReport("dodge", detail, isReported, exemptionFor(the, bet, learntAt));
}

/** These are the SDK's own doing, so no report excuses them. */
function judgeEntropy(the) {
  for (const [at, bet] of the.bets.entries()) {
    for (const before of the.bets.slice(0, at)) {
      const pair = `The bets on rounds ${before.round} and ${bet.round}`;
      const isSameCoup = before.commitment === bet.commitment && before.shoe === bet.shoe && !before.told;
      if (bet.secret && bet.secret === before.secret) the.fail("entropy", `${pair} have one secret.`);
      const isSameSeed = bet.clientSeed === before.clientSeed;
      if (isSameCoup && !isSameSeed) the.fail("entropy", `${pair} have two seeds for one coup.`);
      if (bet.clientSeed && isSameSeed && !isSameCoup)
        the.fail(
          "entropy",
          `${pair} have one seed, though the first ${before.told ? "was dealt" : "had another coup"}.`,
        );
      const isOut = ({ sentAt, endedAt = Infinity, page }) =>
        sentAt <= bet.sentAt && bet.sentAt < Math.min(endedAt, page.closedAt ?? Infinity);
      if (before.sends.some(isOut)) the.fail("entropy", `${pair} were out at once.`);
    }
  }
}

function judgeProofs(the) {
  const { rounds, offline } = the.said;
  const receipts = new Map();
  for (const { round, receipt, verdict } of rounds) {
    const isOwn = receipt && the.bets.some(({ body }) => isFor(body, payloadOf(receipt)));
    const detail = `Round ${round} was given as the outcome of a bet, and is no bet of this device.`;
    if (!isOwn) the.needsReport("surprise", detail, the.warned([...REPORTS.foreign, ...REPORTS.undealt], { round }));
    if (!isOwn && verdict.provedRounds.includes(round)) the.fail("proved", detail);
    const { entropy, commitment } = receipt ? payloadOf(receipt) : {};
    if ((receipts.get(round) ?? entropy + commitment) !== entropy + commitment)
      the.fail("replay", `Round ${round} was played twice.`);
    receipts.set(round, entropy + commitment);
  }
  for (const { provedRounds = [], records } of offline) {
    for (const record of records?.filter(({ type, round }) => type === "receipt" && provedRounds.includes(round)) ??
      []) {
      const bet = the.bets.find(({ body }) => isFor(body, record));
      const detail = `The house's own word proved round ${record.round}`;
      if (!bet || (bet.told && isLate(bet))) the.fail("witness", `${detail}, whose bet it chose or knew.`);
      else if (bet.commitment !== record.commitment) the.fail("witness", `${detail}, dealt by another commitment.`);
    }
  }
}

/** At a private table, each round and each end of a shoe that the device has gone past is its own, or is reported. */
function judgeSurprises(the) {
  const { first, bets, house } = the;
  const last = the.said.moments.findLast(({ checked }) => checked);
  // A closed table's view is unsigned, and its last reveal says how far it came.
  const close = the.heard.findLast(({ payload }) => payload.type === "reveal" && !payload.nextCommitment)?.payload;
  const limit = (name) => (last.view.offer ? last.view[name] : Math.min(last.view[name], close?.[name] ?? Infinity));
  const isVoided = ({ refusals }) => refusals.some(({ signed }) => signed.length > 0);
  for (let { round } = first.view; round < limit("round"); round++) {
    if (bets.some((bet) => bet.round === round && (bet.told || isVoided(bet) || bet.endedAt === Infinity))) continue;
    const detail = `Round ${round} was no bet of this device.`;
    const own = bets.find((bet) => bet.round === round && house.table.records.some((one) => isFor(bet.body, one)));
    the.needsReport("surprise", detail, the.warned([...REPORTS.foreign, ...(own ? REPORTS.undealt : [])], { round }));
  }
  for (let { shoe } = first.view; shoe < limit("shoe"); shoe++) {
    const wasAsked = house.wire.some(({ route, number }) => route === "reveal" && number === shoe);
    const ends = the.heard.filter(
      ({ payload }) => payload.shoe === shoe && (payload.last || payload.type === "forfeit"),
    );
    const isExplained = ({ payload: { round } }) =>
      bets.some((bet) => bet.round === round && (bet.endsShoe || bet.endedAt === Infinity)) ||
      the.warned(REPORTS.foreign, { round });
    if (wasAsked || ends.some(isExplained)) continue;
    the.needsReport("surprise", `Shoe ${shoe} was ended unasked.`, the.warned(["unasked-reveal"], { shoe }));
  }
}

/** The seat's money is what its own bets earned, but for amounts that the player was shown. */
function judgeMoney(the) {
  const { first, last, bets, findings, said, plan } = the;
  if (plan.wallet === "seamless") return the.count("exempt: inside of a seamless wallet");
  const others = findings.filter(({ code }) => code === "other-round");
  const moves = [
    ...bets.filter(({ earned }) => earned).map(({ round, earned }) => ({ round, net: net(earned) })),
    ...others.map(({ round, staked, returned = staked }) => ({ round, net: returned - staked })),
  ];
  const netOf = (from, to) => sum(moves.filter(({ round }) => round > from && round <= to).map((move) => move.net));

  // A house cannot pass off a loss as a transfer without signing that it was one.
  const receipts = bets.flatMap(({ receipt }) => receipt ?? []).sort((one, other) => one.round - other.round);
  for (const [at, { round, balance, funded }] of receipts.entries()) {
    const before = receipts[at - 1];
    if (!before) continue;
    const gap = balance - before.balance - ((funded ?? 0) - (before.funded ?? 0)) - netOf(before.round, round);
    if (gap !== 0) return the.fail("money", `The receipt of round ${round} is off by ${gap}.`);
  }

  if (!said.finished || last.view.balance === undefined) return;
  const shown = sum(findings.filter(({ code }) => code === "funded").map(({ change }) => change));
  const gap = last.view.balance - first.view.balance - netOf(0, Infinity);
  if (gap !== shown) the.fail("money", `The balance is off by ${gap}, and ${shown} was shown.`);
  else if (shown !== 0) the.count("exempt: transfer whose amount was shown");
}

/** What a refused bet would have returned, where the SDK says so, is what it would have. */
function judgeCosts(the) {
  for (const { code, round, staked, wouldHaveReturned } of the.findings) {
    const bet = the.bets.find((one) => one.round === round && one.staked === staked && one.clientSeed);
    if (code !== "unanswered" || wouldHaveReturned === undefined || !bet) continue;
    const offers = the.heard.filter(({ payload }) => payload.commitment === bet.commitment && payload.remaining);
    const worth = ({ payload }) => {
      const { winner } = drawCoup(the.game, { ...payload, key: keyFor(bet.commitment), entropy: bet.clientSeed });
      return returned(settle(the.game, bet.bets, winner));
    };
    if (!offers.some((offer) => worth(offer) === wouldHaveReturned))
      the.fail("cost", `The bet on round ${round} would not have returned ${wouldHaveReturned}.`);
  }
}

/** When the device, by its own clock, had one of these answers and the time to store it. */
function keptAt({ plan }, requests) {
  const isKept = ({ page, heardAt }) => page.calls.some(({ from, to }) => from <= heardAt && heardAt <= to);
  const direct = requests.filter((request) => request.route === "bet" && isKept(request));
  return Math.min(...direct.map(({ heardAt }) => heardAt)) + Math.max(0, plan.deviceShiftMs);
}

/** Whether the rule for surprises calls for this warning, at a house that did no wrong. */
function isCalledFor(the, { code, round, shoe, staked }) {
  const { plan, house } = the;
  const { records, state } = house.table;
  const bets = the.bets.filter((bet) => bet.round === round && (staked ?? bet.staked) === bet.staked);
  const wasTaken = (bet) => records.some((record) => isFor(bet.body, record) && record.type !== "void");
  const wasDealt = (bet) => records.some((record) => isFor(bet.body, record) && record.type === "receipt");
  // One copy of a bet was refused or given up, and another that the network had held was then taken.
  const cameBack = (bet) =>
    wasTaken(bet) && bet.sends.some(({ status, heardAt }) => heardAt && status >= 400 && status < 500);
  const isUntimed = plan.allowUntimedBets && plan.deviceShiftMs !== 0;
  switch (code) {
    case "unanswered":
      return bets.some(
        (bet) =>
          (!wasDealt(bet) || cameBack(bet)) &&
          (bet.clientSeed
            ? bet.staked <= the.game.limits.player.max
            : isUntimed || keptAt(the, bet.refusals) >= bet.due),
      );
    case "late-acceptance":
      return bets.some((bet) => wasTaken(bet) && keptAt(the, bet.acceptances) >= bet.due);
    case "other-round":
    case "other-seed":
      return the.bets.some((bet) => bet.round === round && cameBack(bet));
    case "unasked-reveal":
      return !plan.terms.chain && records.some((record) => record.shoe === shoe && record.reason === "ops");
    case "clocks-differ":
      return isUntimed;
    case "new-key":
      return !plan.pinned && state.signer > 0;
    default:
      return false;
  }
}

function judgeHonest(the) {
  const { said, bets, house, plan } = the;
  if (said.alarm) return the.fail("false alarm", said.alarm.message);
  if (!said.finished) the.fail("stuck", `The player could not finish: ${said.errors.at(-1)?.message}`);
  const warnings = said.moments.flatMap(({ findings }) => findings.filter(({ status }) => status === "warning"));
  for (const warning of new Map(warnings.map((one) => [one.text, one])).values()) {
    if (isCalledFor(the, warning)) the.count(`called for: ${warning.code}`);
    else the.fail("false alarm", `${warning.code}: ${warning.text}`);
  }
  if (plan.deviceShiftMs === 0 && said.errors.some(({ name }) => name === "ClockError"))
    the.fail("false alarm", "The clocks agree, and a bet was held back for them.");
  for (const bet of bets) {
    const { round, told } = bet;
    const wasDealt = house.table.records.some((record) => record.type === "receipt" && isFor(bet.body, record));
    if (wasDealt && !told && !the.warned(REPORTS.foreign, { round }))
      the.fail("lost", `The player never heard how the bet on round ${round} ended.`);
    const isTimely = bet.clientSeed || (plan.deviceShiftMs === 0 && keptAt(the, bet.acceptances) < bet.due);
    if (told && isTimely && !told.verdict.provedRounds.includes(round))
      the.fail("lost", `Round ${round} was fair, and is not proved.`);
  }
}

export function judge(scene) {
  const the = new Case(scene);
  for (const error of the.said.errors) if (!ERRORS.test(error.name)) the.fail("crash", error.stack);
  if (the.said.alarm) the.count("alarms");
  for (const bet of the.bets) {
    the.count(bet.told ? "bets dealt" : "bets not dealt");
    (bet.told ? judgeDealt : judgeUndealt)(the, bet);
  }
  judgeEntropy(the);
  judgeProofs(the);
  judgeCosts(the);
  if (the.first && !the.plan.terms.chain) judgeSurprises(the);
  if (the.first) judgeMoney(the);
  if (the.plan.honest) judgeHonest(the);
  return the;
}
