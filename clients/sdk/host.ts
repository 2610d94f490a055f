// For a partner's page that shows /play in a frame: what the two tell each other, and the host's end of that.
import type { Currency } from "../../shared/rules/money.ts";
import { baseUrl } from "./transport.ts";

/** From the table. Amounts are in minor units. These are for display: money is settled only between servers. */
export type FrameEvent =
  | { type: "ready" }
  | { type: "round-started"; round: number; staked: number }
  /** It comes once the player has seen the result. A bet that was refused or voided returns its stake. */
  | { type: "round-ended"; round: number; staked: number; returned: number }
  | { type: "balance"; balance: number; currency: Currency }
  | { type: "token-expiring"; expiresAt: string };

/** From the host. */
export type HostCommand = { type: "pause" | "resume" | "read-balance" } | { type: "set-token"; token: string };

/** Every message has this member, which tells it from the others that a window gets. */
export const PROTOCOL = { fairshoe: 1 } as const;

/** An `<iframe>`, spelled out so that a backend can use this package's types without the DOM's. */
interface Frame {
  src: string;
  readonly contentWindow: { postMessage(message: unknown, targetOrigin: string): void } | null;
}

export interface EmbeddedTable {
  /** Takes no new bet until `resume`. A round under way is finished first. */
  pause(): void;
  resume(): void;
  /** Has the table ask for the balance, as after a deposit. */
  readBalance(): void;
  /** Gives the table the `token` of the same session, put again. */
  setToken(token: string): void;
  /** Stops listening. */
  close(): void;
}

/** Loads a session's `launchUrl` in the frame, and hears only that frame while it is at the service's origin. */
export function embedTable(frame: Frame, launchUrl: string, onEvent: (event: FrameEvent) => void): EmbeddedTable {
  const { origin } = new URL(baseUrl(launchUrl));
  // A table that is still loading hears nothing, and one that reloads forgets, so each `ready` is answered with these.
  const standing: { pause?: HostCommand; token?: HostCommand } = {};
  let ready = false;
  const send = (command?: HostCommand): void => {
    if (ready && command) frame.contentWindow?.postMessage({ ...PROTOCOL, ...command }, origin);
  };
  const listen = ({ source, origin: sender, data }: MessageEvent): void => {
    if (source !== frame.contentWindow || sender !== origin || data?.fairshoe !== PROTOCOL.fairshoe) return;
    const { fairshoe: _, ...event } = data;
    if (event.type === "ready") {
      ready = true;
      for (const command of Object.values(standing)) send(command);
    }
    onEvent(event);
  };
  addEventListener("message", listen);
  frame.src = launchUrl;
  return {
    pause(): void {
      standing.pause = { type: "pause" };
      send(standing.pause);
    },
    resume(): void {
      delete standing.pause;
      send({ type: "resume" });
    },
    readBalance: () => send({ type: "read-balance" }),
    setToken(token: string): void {
      standing.token = { type: "set-token", token };
      send(standing.token);
    },
    close: () => removeEventListener("message", listen),
  };
}
