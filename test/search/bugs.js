// Each takes one cure out of the SDK or the verifier, by edits to the source at bundle time. The search is told only
// the kind of table. `finds` is what the judge must then say, and `foundAt` is where a search from seed 1 ended.
const inFile = (file) => (from, to) => ({ file, from, to });
const [bets, chain, surprises] = ["bets", "chain", "surprises"].map((name) => inFile(`clients/sdk/${name}.ts`));
const [checkRecord, sequence, verify] = ["check-record", "sequence", "verify"].map((name) =>
  inFile(`shared/fairness/verify/${name}.ts`),
);

export const BUGS = {
  "money-ends-with-its-shoe": {
    foundAt: 1125,
    dealing: "sealed",
    finds: /^money: The receipt of round \d+ is off by -/,
    edits: [sequence("closed: !nextCommitment,", "closed: !nextCommitment, winnings: undefined,")],
  },
  "each-shoe-starts-a-chain": {
    foundAt: 1314,
    dealing: "sealed",
    finds: /^replay/,
    edits: [
      chain("head.length === 0)\n", "head.length === 0 || payload.coup === 1)\n"),
      chain("({ head: [offer.jws],", "({ head: [offer.jws], settled: [],"),
    ],
  },
  "funded-is-optional": {
    foundAt: 5046,
    dealing: "sealed",
    finds: /^money: The receipt of round \d+ is off by -/,
    edits: [surprises('funded !== undefined || saved.wallet !== "transfer"', "true")],
  },
  "shoes-between-are-skipped": {
    foundAt: 357,
    dealing: "sealed",
    finds: /^surprise: Round \d+ was no bet/,
    edits: [
      chain('if (dealingOf(next) !== "shared" || toShoe', "if (toShoe"),
      chain("if ((own.rounds[0]", "if (false && (own.rounds[0]"),
    ],
  },
  "seed-follows-commitment": {
    foundAt: 1006,
    dealing: "open",
    finds: /^entropy: .* one seed, though the first was dealt/,
    edits: [bets("seed?.shoe === shoe && seed.commitment", "seed?.commitment"), checkRecord("!isReused", "true")],
  },
  "open-void-is-blind": {
    foundAt: 46,
    dealing: "open",
    finds: /^dodge/,
    edits: [surprises("clientSeed ? true : undefined", 'clientSeed ? code !== "round-void" : undefined')],
  },
  "void-is-timed-by-the-house": {
    foundAt: 3830,
    dealing: "shared",
    finds: /^dodge: .* after its acceptance/,
    edits: [surprises("bet.at >= Date.parse(", "Date.parse(payload.time) >= Date.parse(")],
  },
  "bet-is-timed-by-the-house": {
    foundAt: 209,
    dealing: "shared",
    finds: /^late/,
    edits: [
      bets("isShared && clock.differs && !demands.allowUntimedBets", "false"),
      bets('if (isShared && clock.differs) bet.untimely = "clocks-differ";', ""),
      bets("bet.untimely ? this.#parts.clock.now() : Date.now()", "this.#parts.clock.now()"),
    ],
  },
  "file-is-its-own-witness": {
    foundAt: 130,
    dealing: "open",
    finds: /^witness: .* by another commitment/,
    edits: [verify("options.ownDevice ? 0 :", "true ? 0 :")],
  },

  "sealed-bet-is-never-late": {
    foundAt: 6975,
    dealing: "sealed",
    finds: /^(late|proved)/,
    edits: [bets("lateByMs >= 0 ? tooLate(taken) : taken", "taken")],
  },
  "tabs-take-no-turns": {
    foundAt: 180,
    honest: true,
    finds: /^(entropy|false alarm|lost)/,
    edits: [inFile("clients/sdk/journal.ts")("this.#locks.request(this.#key, task)", "task()")],
  },
  "blame-needs-no-signature": {
    foundAt: 4,
    honest: true,
    finds: /^edit: .* blames the house/,
    edits: [verify(".filter((signed) => reader.isGenuine(signed))", "")],
  },
};
