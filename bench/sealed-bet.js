/** A sealed bet and its opening. The lock is noise, which the service finds out only if the opening fails to come. */
export function sealedBet(offer) {
  // Fetched late, since loading it with this module would shorten a function's cold start.
  const { hash, randomBytes } = process.getBuiltinModule("crypto");
  const { issuer, partner, table, round, commitment, timelock } = JSON.parse(
    Buffer.from(offer.split(".")[1], "base64url"),
  );
  const clientSeed = randomBytes(32).toString("hex");
  const seal = {
    hash: hash("sha256", `fairshoe/v2:seal:${issuer}:${partner}:${table}:${round}:${clientSeed}`),
    lock: randomBytes(160).toString("hex"),
    beaconRound: Math.ceil((Date.now() / 1000 + timelock.seconds - timelock.chain.genesisTime) / timelock.chain.period),
  };
  return { bet: { round, commitment, bets: { banker: 2500 }, seal }, opening: { clientSeed } };
}
