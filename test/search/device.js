// A player's device: one storage, one set of Web Locks and one clock, under tabs that open and close.

const TIMED_OUT = new DOMException("The operation timed out.", "TimeoutError");

/** What the bundled SDK has in place of the platform's time and chance. */
export function platform(clock, chance, shiftMs) {
  return {
    now: () => clock.now + shiftMs,
    random: () => chance.between(0, 999) / 1000,
    fill(bytes) {
      bytes.set(chance.bytes(bytes.length));
      return bytes;
    },
    timeout(ms) {
      const controller = new AbortController();
      clock.after(Math.max(1, ms), () => controller.abort(TIMED_OUT));
      return controller.signal;
    },
    setTimeout(action, ms = 0) {
      const timer = { action };
      clock.after(ms, () => timer.action?.());
      return timer;
    },
    clearTimeout(timer) {
      if (timer) timer.action = undefined;
    },
  };
}

const NEVER = () => new Promise(() => {});
/** A player closes a tab that has asked this often with nothing to show, as when a round never ends. */
const PATIENCE = 60;

export class Device {
  pages = [];
  #items = new Map();
  #queues = new Map();
  #clock;
  #house;

  constructor(clock, house) {
    this.#clock = clock;
    this.#house = house;
  }

  /** A closed page's code cannot be stopped, so it is cut off: it stores nothing, hears nothing and holds no lock. */
  newPage() {
    const page = { closed: false, calls: [] };
    page.gone = new Promise((resolve) => {
      page.close = () => {
        page.closed = true;
        page.closedAt ??= this.#clock.now;
        resolve();
      };
    });
    page.options = {
      fetch: (url, init) => {
        if (++page.calls.at(-1).requests > PATIENCE) page.close();
        return page.closed ? NEVER() : this.#house.fetch(page, url, init);
      },
      storage: {
        getItem: (key) => this.#items.get(key) ?? null,
        setItem: (key, value) => page.closed || this.#items.set(key, value),
        removeItem: (key) => page.closed || this.#items.delete(key),
      },
      locks: { request: (name, action) => this.#inTurn(page, name, action) },
    };
    this.pages.push(page);
    return page;
  }

  #inTurn(page, name, action) {
    const before = this.#queues.get(name) ?? Promise.resolve();
    const result = before.then(() => (page.closed ? NEVER() : action()));
    const released = Promise.race([result.catch(() => {}), page.gone]);
    this.#queues.set(
      name,
      before.then(() => released),
    );
    return result;
  }
}
