// From what a partner asks of a table to its terms, and back.
import { present } from "../../shared/assert.ts";
import type { PricedGame } from "../../shared/contract/game-file.ts";
import { isoDecimals } from "../../shared/contract/iso-currencies.ts";
import { LATEST_RECORD_VERSION } from "../../shared/contract/record-versions.ts";
import type { Dealing, RecordVersion } from "../../shared/contract/records.ts";
import type { TableRequest } from "../../shared/contract/requests.ts";
import { DEFAULT_LOCK_SECONDS } from "../../shared/fairness/seal.ts";
import { firstDifference } from "../../shared/fairness/verify/mismatch.ts";
import { type GameDefinition, gameIn, type Limits } from "../../shared/rules/games.ts";
import type { Currency } from "../../shared/rules/money.ts";
import { rangeOf, type StakeRange, scaleLimits } from "../../shared/rules/scaled-limits.ts";
import { mapBets } from "../../shared/rules/settle.ts";
import { termsFrom } from "../../shared/table/format.ts";
import type { Offering, Terms } from "../../shared/table/state.ts";
import { loadKeyring } from "../keys/keyring.ts";
import type { Partner, Profile } from "../partners/partners.ts";
import { refuse } from "../runtime/failures.ts";
import type { App, Ports } from "../runtime/ports.ts";
import { stoppedBy } from "../stops/stops.ts";

export function chooseGame({ settings }: Ports, id: string, allowed?: string[]): PricedGame {
  const games = settings.games.filter(({ definition }) => allowed?.includes(definition.id) ?? true);
  return (
    games.find(({ definition }) => definition.id === id) ??
    refuse("not-offered", `The games are ${games.map(({ definition }) => definition.id).join(", ")}.`, "game")
  );
}

export function termsFor({ definition, odds }: PricedGame, currency: Currency, wallet: Terms["wallet"]): Offering {
  return { name: definition.name, game: gameIn(definition, currency.code), odds, currency, wallet };
}

/** Adds the way of dealing and the version of the records, which hold for the table's life. */
export async function withFairness(
  ports: Ports,
  partner: string,
  offering: Offering,
  { dealing = "sealed", recordVersion = LATEST_RECORD_VERSION }: { dealing?: Dealing; recordVersion?: RecordVersion },
): Promise<Terms> {
  if (recordVersion !== LATEST_RECORD_VERSION) {
    const detail = `recordVersion: New tables sign only version ${LATEST_RECORD_VERSION}. Leave the field out`;
    refuse("invalid-request", detail, "recordVersion");
  }
  const { beacon, lockSeconds: seconds = DEFAULT_LOCK_SECONDS } = ports.settings;
  const { chain } = beacon;
  const entropy = { open: {}, sealed: { timelock: { chain, seconds } }, shared: { chain } }[dealing];
  const issuer = present((await loadKeyring(ports))[0], "the first key").jwk.kid;
  return termsFrom({ ...offering, ...entropy, signs: { version: recordVersion, issuer, partner } });
}

/**
 * A game's own limits are counted in cents, so they serve only a currency of ISO 4217 at its decimals. For any other,
 * `currencyLimits` must give the main range, and the bets that it leaves out keep their proportions to that.
 */
export function limitsInGame(game: GameDefinition, { code, decimals }: Currency): Limits | undefined {
  if (isoDecimals(code) === decimals) return gameIn(game, code).limits;
  const named = game.currencyLimits[code] ?? {};
  const main = game.limits.player || game.limits.banker ? (named.player ?? named.banker) : Object.values(named)[0];
  if (!main) return;
  const own = mapBets(named, (_, bet) => present(gameIn(game, code).limits[bet], "a bet's limits"));
  return { ...scaleLimits(game.limits, rangeOf(own)), ...own };
}

/** The partner's own range, or else ops' default, or else the game's limits as far as the ceiling allows. */
function chooseLimits(profile: Profile, game: GameDefinition, currency: Currency, asked?: StakeRange): Limits {
  const { code } = currency;
  const ceiling = profile.ceilings?.[code] ?? Number.POSITIVE_INFINITY;
  if (asked && asked.max > ceiling) {
    refuse("limit-reached", `limits.max: Ops have set a ceiling of ${ceiling} in ${code}`, "limits.max");
  }
  // From the game's `limits` and never its `currencyLimits`, since `simulate --counter` measures the first.
  const range = asked ?? profile.limits?.[code];
  if (range) return scaleLimits(game.limits, range);
  const limits = limitsInGame(game, currency);
  if (!limits) {
    const byOps = `\`partner update ${profile.id} --limits ${code}:MIN-MAX\`, or the game's currencyLimits`;
    refuse("not-offered", `${code} has no range of stakes. Send limits, or have ops set one with ${byOps}.`, "limits");
  }
  const { min, max } = rangeOf(limits);
  return max > ceiling ? scaleLimits(game.limits, { min: Math.min(min, ceiling), max: ceiling }) : limits;
}

function withLimits(
  terms: Offering,
  { definition, odds }: PricedGame,
  profile: Profile,
  asked: TableRequest,
): Offering {
  const { maxReturn, opposingBets } = asked;
  const limits = chooseLimits(profile, definition, terms.currency, asked.limits);
  const leastWin = 2 * rangeOf(limits).min;
  if (maxReturn !== undefined && maxReturn < leastWin) {
    refuse("invalid-request", `maxReturn: Expected at least ${leastWin}, twice the least stake`, "maxReturn");
  }
  return {
    ...terms,
    game: { ...terms.game, limits },
    odds: mapBets(limits, (_, name) => present(odds[name], "a bet's odds")),
    maxReturn,
    opposingBets: opposingBets === false ? false : undefined,
  };
}

/** The limits that a table ended up with, as a request would state them. */
export function limitsOf({
  game,
  maxReturn,
  opposingBets,
}: Terms): Pick<Terms, "maxReturn" | "opposingBets"> & { limits: StakeRange } {
  return { limits: rangeOf(game.limits), maxReturn, opposingBets };
}

/** The first field that a request names and an open table has otherwise, with the table's own value. */
export function otherwiseAt(terms: Terms, request: Partial<TableRequest>): { field: string; has: string } | undefined {
  const fixed = {
    game: terms.game.id,
    currency: terms.currency.code,
    recordVersion: terms.recordVersion,
    ...limitsOf(terms),
    opposingBets: terms.opposingBets ?? true,
  };
  for (const [name, value] of Object.entries(fixed)) {
    const difference = firstDifference(name, request[name as keyof typeof fixed] ?? value, value);
    if (difference) return { field: difference.field, has: String(difference.expected ?? "not set") };
  }
}

export async function requireOpenForBusiness(app: App, partner: Partner, game: string, player?: string): Promise<void> {
  if (partner.profile.home !== app.storeId)
    refuse("table-frozen", "Nothing new opens until ops have released the partner.");
  const stopped = await stoppedBy(app, partner, game, player);
  if (stopped) refuse("stopped", `New play is stopped for this ${stopped}.`);
}

/** The terms for a new table. */
export function offeredTerms(
  app: App,
  { profile }: Partner,
  request: TableRequest,
  dealing: Dealing | undefined,
): Promise<Terms> {
  const { game, currency: code, recordVersion } = request;
  const currency =
    profile.currencies.find((offered) => offered.code === code) ??
    refuse("not-offered", `The currencies are ${profile.currencies.map(({ code }) => code).join(", ")}.`, "currency");
  const priced = chooseGame(app, game, profile.games);
  const plain = termsFor(priced, currency, profile.wallet ? "seamless" : "transfer");
  const terms = withLimits(plain, priced, profile, request);
  return withFairness(app, profile.id, terms, { dealing: dealing ?? profile.dealing, recordVersion });
}
