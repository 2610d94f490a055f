// Runs the real handlers as Lambda would: one invocation to an instance, each with its own cache and clock.
import { LOST } from "./network.js";
import { openLock, RELAYS, verifyBeacon } from "./outside.js";

export const LOCK_SECONDS = 20;

export function lambda({ product, clock, chance, net, store, outside, queues, games }) {
  const settings = {
    stage: "simulated",
    games,
    beacon: { chain: product.QUICKNET, relays: RELAYS },
    tokenSeconds: 120,
    idleSeconds: 150,
    lockSeconds: LOCK_SECONDS,
    local: false,
  };
  let secret = JSON.stringify({ 1: chance.bytes(32).toString("hex") });
  const warm = Object.fromEntries(Object.keys(product.HANDLERS).map((name) => [name, []]));
  const logs = [];
  /** Each invocation of the money worker that lived to its end. It is `troubled` if a call to AWS failed. */
  const moneyJobs = [];

  function coldStart(name) {
    const instance = { deadline: 0, isDead: () => clock.now > instance.deadline };
    // These make dozens of calls, so at the full rate they would seldom reach their later steps.
    const share = ["sweeper", "books"].includes(name) ? 0.2 : 1;
    const skewMs = chance.between(-40, 40);
    // A dead instance unwinds by this error, and nothing that it then does has an effect.
    const die = () => {
      instance.deadline = 0;
      throw new Error("died");
    };
    const alive = () => instance.isDead() && die();
    const aws = async (apply) => {
      alive();
      const result = await net.carry(apply, [1, 4], die, share);
      if (result !== LOST) return result;
      instance.invocation.troubled = true;
      throw new product.Unavailable("injected");
    };
    const ports = {
      settings,
      storeId: "home",
      store: { name: "store", createdAt: () => aws(() => 0) },
      inSource: (stack) => stack,
      items: {
        query: (...given) => aws(() => store.query(...given)),
        put(item, expected) {
          const { invocation } = instance;
          return aws(() => store.put(item, expected, invocation));
        },
        remove: (...given) => aws(() => store.remove(...given)),
      },
      readSecret: () => aws(() => secret),
      writeSecret: (text, replaces) =>
        aws(() => {
          if (secret === replaces) secret = text;
        }),
      request: async (request) => alive() || outside.request(request, die, instance.invocation),
      loadBeaconVerifier: async () => verifyBeacon,
      openLock: (...given) => aws(() => openLock(...given)),
      now: () => clock.now + skewMs,
      sleep: clock.sleep,
      random: chance.bytes,
      log: (line) => instance.isDead() || logs.push(line),
      cache: new Map(),
    };
    instance.handler = product.HANDLERS[name](ports, (jobs) => aws(() => queues.send(jobs)));
    return instance;
  }

  /** Undefined if the instance died or threw. */
  async function invoke(name, event) {
    // Mostly the last one used, and sometimes the one whose cache is the most out of date.
    const instance = (chance.oneIn(10) ? warm[name].shift() : warm[name].pop()) ?? coldStart(name);
    instance.deadline = clock.now + product.timeoutSeconds(name) * 1000;
    const invocation = {
      name,
      instance,
      bearer: event.headers?.authorization,
      startedAt: clock.now,
      fromTick: clock.tick,
    };
    instance.invocation = invocation;
    const context = { getRemainingTimeInMillis: () => instance.deadline - clock.now };
    const result = await instance.handler(event, context).catch(() => undefined);
    if (instance.isDead()) return;
    if (name === "money")
      moneyJobs.push({ ...invocation, ...JSON.parse(event.Records[0].body), endedAt: clock.now, toTick: clock.tick });
    warm[name].push(instance);
    return result;
  }
  return { invoke, logs, moneyJobs };
}
