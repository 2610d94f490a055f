export interface Transport {
  /** The deployment, in words. */
  where: string;
  /** Sends an event, and resolves to the reply's text. It may run a `repeatable` one more than once. */
  send(event: string, repeatable: boolean): Promise<string>;
}

/** A little over the function's own limit. */
export const OPS_TIMEOUT_MS = 130_000;
