import { setImmediate } from "node:timers/promises";

/** Resolves once no other promise can go on. A turn of the event loop would do too, but costs far more. */
const settled = () => new Promise((resolve) => process.nextTick(resolve));

/** Time that jumps to the next timer whenever everything is waiting. `tick` orders events within a millisecond. */
export function virtualClock(start) {
  // Latest first, so the next is popped.
  const timers = [];
  const clock = {
    now: start,
    tick: 0,
    after(ms, action) {
      const at = clock.now + Math.ceil(ms);
      const timer = { at, action };
      timers.splice(timers.findLastIndex((other) => other.at > at) + 1, 0, timer);
      return timer;
    },
    sleep: (ms) => new Promise((resolve) => clock.after(ms, resolve)),
    /** The result of `work`, or `otherwise` if that takes over `ms`. */
    within: (ms, work, otherwise) =>
      new Promise((resolve, reject) => {
        const timer = clock.after(ms, () => resolve(otherwise));
        work.then(resolve, reject).then(() => timer.at > clock.now && timers.splice(timers.lastIndexOf(timer), 1));
      }),
    async run(work) {
      let done = false;
      const finish = () => {
        done = true;
      };
      work.then(finish, finish);
      for (await setImmediate(); !done; await (clock.tick % 1000 === 0 ? setImmediate() : settled())) {
        const { at, action } = timers.pop();
        clock.now = at;
        clock.tick++;
        action();
      }
      return work;
    },
  };
  return clock;
}
