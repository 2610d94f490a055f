// What a page keeps in the browser, beside the SDK's journal.

type Place = "sessionStorage" | "localStorage";

export interface Note<Value> {
  read(): Value | undefined;
  write(value: Value | undefined): void;
}

/** A convenience that the page can do without, so one that cannot be read or written is simply not there. */
export function note<Value>(place: Place, name: string): Note<Value> {
  const key = `fairshoe-page:${name}`;
  return {
    read() {
      try {
        return JSON.parse(window[place].getItem(key) ?? "");
      } catch {
        return undefined;
      }
    },
    write(value) {
      try {
        window[place].setItem(key, JSON.stringify(value));
      } catch {}
    },
  };
}
