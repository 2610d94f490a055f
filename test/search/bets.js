// For the judge: each bet that left the device, with what the house could know of it and when, read off the wire.
import { beaconOf, secretIn } from "./primitives.js";
import { dueAt, staked } from "./rules.js";

const earliest = (times) => Math.min(...times.filter((time) => time !== undefined));
/** The SDK tries again after these, so they are no last word. */
const isFinal = ({ status, code }) => status >= 400 && code !== "internal" && code !== "unavailable";

/** Each signed record that reached an open page, with the request that brought it. */
export function recordsHeard(wire) {
  return wire
    .filter(({ heardAt }) => heardAt)
    .flatMap((request) =>
      request.signed.filter(({ jws }) => request.text?.includes(jws.slice(-86))).map((one) => ({ ...one, request })),
    );
}

export const payloadOf = (jws) => JSON.parse(Buffer.from(jws.split(".")[1], "base64url"));

/** Whether a record is the seat's own, for these stakes and this seed or seal. */
export function isFor({ round, bets, clientSeed, seal }, record) {
  const stakes = (of) => Object.entries(of ?? {}).map(([name, bet]) => `${name} ${bet?.stake ?? bet}`);
  return (
    record.round === round &&
    String(stakes(record.bets)) === String(stakes(bets)) &&
    record.seal?.hash === seal?.hash &&
    (clientSeed === undefined || record.entropy === clientSeed)
  );
}

function betFrom(sends, { chain, wire, heard, said }) {
  const [{ body, sentAt, shoe }] = sends;
  const own = heard.filter(({ payload }) => isFor(body, payload));
  const told = said.rounds.find(({ receipt }) => receipt && isFor(body, payloadOf(receipt)));
  const receipt = told && payloadOf(told.receipt);
  const secret = body.seal && secretIn(beaconOf(chain, body.seal.beaconRound), body.seal.lock);

  // A shared round's beacon is the one in the bet's own records, or else in any of that round.
  const timed = [receipt, ...[...own, ...heard].map(({ payload }) => payload)];
  const betting = timed.find((record) => record?.round === body.round && record.betting?.beaconRound)?.betting;
  const beaconRound = body.seal?.beaconRound ?? betting?.beaconRound;
  const due = beaconRound ? dueAt(chain, beaconRound) : Infinity;
  const seenAt = earliest(sends.map(({ arrivedAt }) => arrivedAt));
  const openings = wire.filter(({ route, body }) => route === "opening" && body.clientSeed === secret);
  const openedAt = earliest(openings.map(({ arrivedAt }) => arrivedAt));

  const acceptances = own.filter(({ payload }) => payload.type === "accepted");
  const binding = acceptances.filter(
    ({ payload: { commitment, nonce, betting } }) =>
      receipt &&
      receipt.commitment === commitment &&
      receipt.betting?.beaconRound === betting?.beaconRound &&
      (!secret || receipt.entropy === `${secret}:${nonce}`),
  );
  const lastAnswer = sends.findLast(({ heardAt }) => heardAt);
  const voids = own.filter(({ payload }) => payload.type === "void").map(({ request }) => request);
  const refusals = [...voids, ...(lastAnswer && isFinal(lastAnswer) ? [lastAnswer] : [])];
  const isOpen = ({ pending, findings }) =>
    pending?.round === body.round &&
    staked(pending.bets) === staked(body.bets) &&
    !findings.some((one) => one.code === "unanswered" && one.round === body.round && one.staked === staked(body.bets));
  return {
    ...body,
    ...{ body, sends, sentAt, shoe, secret, told, receipt, due, openedAt, refusals },
    staked: staked(body.bets),
    /** The first moment at which the house could work out the result. */
    knowableAt: Math.max(seenAt, chain ? Math.min(due, openedAt) : 0),
    /** When the device first had the acceptance that its receipt agrees with. */
    boundAt: earliest(binding.map(({ request }) => request.heardAt)),
    acceptances: acceptances.map(({ request }) => request),
    refusedAt: earliest(refusals.map(({ heardAt }) => heardAt)),
    /** When the SDK was first seen to have stopped waiting for it, or to say that it was not dealt. */
    endedAt: said.moments.find((moment) => moment.at > sends.at(-1).sentAt && !isOpen(moment))?.at ?? Infinity,
  };
}

export function betsOn(chain, wire, heard, said) {
  const sends = new Map();
  for (const request of wire.filter(({ route }) => route === "bet")) {
    const key = JSON.stringify(request.body);
    sends.set(key, [...(sends.get(key) ?? []), request]);
  }
  return [...sends.values()].map((copies) => betFrom(copies, { chain, wire, heard, said }));
}
