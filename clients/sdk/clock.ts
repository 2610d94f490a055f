/** Half of the least time between the close of betting and its beacon. */
const AGREE_MS = 1000;

/**
 * The service's time, learnt from the `Date` header of its answers. It is the house's word: show deadlines by it, but
 * never let it excuse the house.
 */
export class ServiceClock {
  /** The service's time less this device's. It stays 0 for as long as the answers fit the device's clock. */
  offsetMs = 0;

  get differs(): boolean {
    return Math.abs(this.offsetMs) > AGREE_MS;
  }

  now(): number {
    return Date.now() + this.offsetMs;
  }

  /** @internal Takes an answer that has just come. The offset moves only as far as it must to fit that. */
  learn(dateHeader: string | null, sentAt: number): void {
    const stamped = Date.parse(dateHeader ?? "");
    if (Number.isNaN(stamped)) return;
    // The header drops the milliseconds, and was written at some time between the request and now.
    const least = stamped - Date.now();
    const most = stamped + 1000 - sentAt;
    this.offsetMs = Math.min(Math.max(this.offsetMs, least), most);
  }
}
