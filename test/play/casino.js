// The page's state and screen on the real SDK and the real functions, in the fault simulator's world and time.
// A test file that uses a shared table must mock BLS with the simulator's stand-in.
import { onTestFinished, vi } from "vitest";
import { openTable } from "../../clients/sdk/index.ts";
import { hostNews } from "../../clients/web/play/host-news.ts";
import { screenOf } from "../../clients/web/play/screen/screen.ts";
import { Seat, TABLE_OPTIONS } from "../../clients/web/play/seat.ts";
import { LOST } from "../faults/network.js";
import { lockTo } from "../faults/outside.js";
import { loadProduct } from "../faults/product.js";
import { newWorld } from "../faults/world.js";
import { memoryStorage } from "../support/seats.js";
import { speakInTest } from "../support/words.js";

// The simulator's functions sign with a stand-in.
vi.mock("@noble/ed25519", async () => {
  const { verifySignature } = await import("../faults/signatures.js");
  return { hashes: {}, verify: (signature, message, key) => verifySignature(key, message, signature) };
});

export const FUNDS = 100_000;
const TIMEOUT_MS = 15_000;

const product = await loadProduct();
await speakInTest("play");
await import("../../shared/fairness/bls.ts");

/** `1,234.50 USD` or `−25.00` in cents. Undefined where the page states no figure. */
export function cents(text) {
  const [, minus, digits] = /(−?)([\d,]+\.\d\d)/.exec(text) ?? [];
  return digits && Number(`${minus && "-"}${digits.replace(/\D/g, "")}`);
}

/** Puts the device on the world's clock, `skewMs` ahead of it, and takes its randomness from the seed. */
function enter({ clock, chance }, skewMs) {
  vi.spyOn(Date, "now").mockImplementation(() => clock.now + skewMs);
  vi.spyOn(Math, "random").mockImplementation(() => chance.between(0, 999) / 1000);
  vi.spyOn(crypto, "getRandomValues").mockImplementation((bytes) => bytes.set(chance.bytes(bytes.length)) ?? bytes);
  vi.stubGlobal("setTimeout", (action, ms) => {
    const timer = { action };
    clock.after(ms, () => timer.action?.());
    return timer;
  });
  vi.stubGlobal("clearTimeout", (timer) => delete timer?.action);
  onTestFinished(() => {
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
  });
}

/** A tab's `fetch`. It meets the world's faults, and those that `tab.offline` and `tab.hangs` switch on. */
function fetchFor({ clock, net, lambda }, tab) {
  const matching = ({ path }) => new RegExp(`^${path.replace(/{(\w+)}/g, "(?<$1>[^/]+)")}$`);
  const routes = Object.values(product.ROUTES).map((route) => ({ route, pattern: matching(route) }));
  const never = () => new Promise(() => {});
  return async (url, { method, headers, body }) => {
    const { route, pattern } = routes.find((one) => one.route.method === method && one.pattern.test(url.pathname));
    const serve = async () => {
      const reply = await lambda.invoke(route.servedBy, {
        routeKey: product.routeKey(route),
        headers: Object.fromEntries(headers),
        pathParameters: { ...pattern.exec(url.pathname).groups },
        queryStringParameters: Object.fromEntries(url.searchParams),
        body,
        requestContext: { requestId: "r", domainName: "api.invalid", timeEpoch: clock.now, http: route },
      });
      return reply && { ...reply, date: new Date(clock.now).toUTCString() };
    };
    if (tab.closed) return never();
    if (tab.offline) throw new TypeError("fetch failed");
    tab.requests.push(`${method} ${url.pathname}`);
    const isBet = method === "POST" && /(rounds|bets)$/.test(url.pathname);
    if (isBet) tab.onBet?.(body);
    const carried = tab.hangs?.test(url.pathname) ? never() : net.carry(serve, [2, 30]);
    const reply = await Promise.race([carried, clock.sleep(TIMEOUT_MS)]);
    if (tab.closed) return never();
    if (!reply || reply === LOST || tab.offline) throw new TypeError("fetch failed");
    if (isBet && reply.statusCode >= 400) tab.onRefusal?.(JSON.parse(reply.body));
    return {
      status: reply.statusCode,
      ok: reply.statusCode < 300,
      headers: new Headers({ ...reply.headers, date: reply.date }),
      json: async () => JSON.parse(reply.body),
      text: async () => "",
    };
  };
}

const makeLock = async (_chain, round, secret) => lockTo(round, Buffer.from(secret).toString("hex"));

const turns = new WeakMap();

/** As a browser does, it takes the lock from a tab that closes. */
function locksFor(device, { leave: { signal } }) {
  const closed = new Promise((resolve) => signal.addEventListener("abort", resolve));
  return {
    request(_, task) {
      const turn = Promise.resolve(turns.get(device));
      const result = turn.then(() => (signal.aborted ? new Promise(() => {}) : task()));
      turns.set(
        device,
        turn.then(() => Promise.race([Promise.allSettled([result]), closed])),
      );
      return result;
    },
  };
}

/** While it is `full`, it takes no item that is longer than the one that it replaces. */
function deviceStorage() {
  const storage = memoryStorage();
  const { setItem } = storage;
  storage.setItem = (key, text) => {
    if (storage.full && text.length > (storage.getItem(key)?.length ?? 0))
      throw new DOMException("The storage is full.", "QuotaExceededError");
    setItem(key, text);
  };
  return storage;
}

const noteIn = (storage, key, tab) => ({
  read: () => JSON.parse(storage.getItem(key) ?? "null") ?? undefined,
  write(value) {
    try {
      if (!tab.closed) storage.setItem(key, JSON.stringify(value));
    } catch {}
  },
});

/** One page load. `onScreen` sees every screen that it would paint, and `onEvent` all that it tells its host. */
async function openTab(casino, player, options = {}) {
  const { still = true, otherDevice, onScreen, onEvent, onBet, onRefusal, onOpen, kept = memoryStorage() } = options;
  const storage = otherDevice ? deviceStorage() : player.device;
  const tab = { requests: [], leave: new AbortController(), onBet, onRefusal };
  const { table: id, token } = player.session;
  const table = await openTable(
    { url: "http://127.0.0.1", table: id, token },
    { ...TABLE_OPTIONS, storage, locks: locksFor(storage, tab), makeLock, fetch: fetchFor(casino, tab) },
  );
  const tellHost = onEvent && hostNews(onEvent, noteIn(kept, "unended", tab));
  const seat = await Seat.take(table, "play", {
    memory: noteIn(kept, "memory", tab),
    times: noteIn(storage, "times", tab),
    show(state) {
      if (tab.closed) return;
      onScreen?.(screenOf(state), state);
      tellHost?.(state);
    },
    isHidden: () => Boolean(tab.hidden),
    prefersStillness: () => still,
  });
  onOpen?.(seat);
  void seat.watch(tab.leave.signal);
  Object.assign(tab, {
    seat,
    screen: () => screenOf(seat.state),
    text: (name) => tab.screen().texts[name],
    notices: () => tab.screen().notices.map(({ text }) => text),
    offers: () => tab.screen().notices.flatMap(({ actions }) => actions.map(({ kind }) => kind)),
    edit: (edit) => seat.dispatch({ type: "edit", edit }),
    bet(...spots) {
      for (const add of spots) tab.edit({ add });
      return seat.deal();
    },
    close() {
      tab.closed = true;
      tab.leave.abort();
    },
    reload() {
      tab.close();
      return openTab(casino, player, { ...options, kept });
    },
  });
  await casino.wait(1000);
  return tab;
}

/** Runs `story` in a new world. Its `failing` holds the names of the wallet's calls that get no answer. */
export async function atCasino(story, { seed = 1, skewMs = 0 } = {}) {
  const world = await newWorld(product, seed);
  const { api, clock, outside, partners } = world;
  const backend = async (wallet, name, path, body) =>
    (await api.call(name, { token: partners[wallet].token, path, body })).body;
  const { request } = outside;
  outside.request = async (call, die) =>
    casino.failing.some((name) => call.url.endsWith(name)) ? { failure: "connection refused" } : request(call, die);
  let players = 0;

  const casino = {
    ...world,
    failing: [],
    wait: clock.sleep,
    /** Waits in the world's time, for two minutes at most. */
    async until(holds) {
      for (const start = clock.now; !holds(); await clock.sleep(50)) {
        if (clock.now - start > 120_000) throw new Error(`It never came true: ${holds}`);
      }
    },
    /** A player with FUNDS, at a private table or at the one shared table. */
    async seat({ wallet = "transfer", shared = false, ...terms } = {}) {
      const id = `player-${++players}`;
      const game = { game: "brisk", currency: "USD" };
      const account = { partner: wallet, player: id, currency: "USD" };
      const player = {
        id,
        device: deviceStorage(),
        renew: async () => {
          const request = { player: id, ...(shared ? { table: "shared" } : game), ...terms };
          player.session = await backend(wallet, "putSession", { id }, request);
          return player.session.token;
        },
        close: () => backend(wallet, "closeSession", { id }),
        transfer: (type, amount) =>
          backend(wallet, "putTransfer", { id, reference: `${id}-${clock.tick}` }, { type, amount }),
        setWallet: (balance) => outside.ledger.setBalance(account, balance),
        wallet: () => outside.ledger.balanceOf(account),
        open: (options) => openTab(casino, player, options),
      };
      if (shared) await backend(wallet, "putTable", { id: "shared" }, game);
      if (wallet === "seamless") player.setWallet(FUNDS);
      await player.renew();
      if (wallet === "transfer") await player.transfer("buy-in", FUNDS);
      return player;
    },
  };
  enter(world, skewMs);
  await clock.run(story(casino));
}
