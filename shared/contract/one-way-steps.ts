// Until something named here is used, release 1 can run beside this release or take over from it.
type ItemFormat = 1 | 2;

interface OneWayStep {
  /** Of the items that use it: 2 makes release 1 refuse them, and under 1 it reads them and ignores what is new. */
  format: ItemFormat;
  /** What a rollback would do, for ops. */
  effect: string;
}

export const ONE_WAY_STEPS = {
  "record-version-2": {
    format: 2,
    effect:
      "Release 1 cannot read a table that signs version 2 records: it neither deals, pays nor shows a round there.",
  },
  "sealed-by-default": {
    format: 1,
    effect: "Release 1 deals the partner's new private sessions open, not sealed.",
  },
  "wide-ids": {
    format: 1,
    effect:
      "Release 1 refuses a partner's request with a player id, session id or reference of the wider forms, so it cannot renew, close or stop these. Its CSV files do not keep such ids from running as formulas.",
  },
  "new-currency": {
    format: 1,
    effect:
      "Release 1 does not offer a currency with a label, a two-letter code, or decimals other than 0, 2, 3 and 8.",
  },
  "partner-limits": {
    format: 1,
    effect: "Release 1 opens new tables with the games' own limits, and ignores the partner's defaults and ceilings.",
  },
  "bet-set-rules": {
    format: 1,
    effect: "Release 1 takes bets that pass a table's maxReturn, and Player with Banker where that is forbidden.",
  },
  "allow-ips": { format: 1, effect: "Release 1 takes the partner's API keys from any address." },
  "session-metadata": {
    format: 2,
    effect:
      "Release 1 would call the wallet without a session's metadata, so it cannot read a table that such a session has sat at.",
  },
  "session-events": {
    format: 1,
    effect: "Release 1 sends no session.closed event, and those that it finds unacknowledged may never be sent.",
  },
  "many-stops": {
    format: 1,
    effect: "Release 1 enforces only the partner's first 1,000 stops, so the players stopped after those could bet.",
  },
  safeguards: {
    format: 1,
    effect:
      "Release 1 ignores a session's safeguards: it keeps no least time between a player's rounds, lets them skip to the result, and shows no reality check.",
  },
  "service-stop": {
    format: 1,
    effect: "Release 1 would take bets again. Stop each partner by name, then lift the stop on the whole service.",
  },
} satisfies Record<string, OneWayStep>;

export type StepName = keyof typeof ONE_WAY_STEPS;

/** The lowest format for an item that uses these. */
export function formatFor(steps: readonly StepName[]): ItemFormat {
  return Math.max(1, ...steps.map((step) => ONE_WAY_STEPS[step].format)) as ItemFormat;
}
