// The rules for a partner's events URL. Each event is for a balance of 0, so that none pays anything out.
import type { SessionClosed } from "../../../shared/contract/wallet.ts";
import { judgeAcknowledgement } from "../../../shared/contract/wallet-reply.ts";
import { Breach, newId, type Probe, shown, strangeSecret } from "./probe.ts";
import type { Rule } from "./rules.ts";

function closed({ account }: Probe): SessionClosed {
  const time = new Date().toISOString();
  return { type: "session.closed", eventId: `${newId()}-closed`, time, ...account, closedBy: "idle", balance: 0 };
}

export const EVENT_RULES: Rule[] = [
  {
    id: "acknowledges",
    says: "An event gets a 2xx status within 3 s, and so does a repeat of it",
    async check(probe) {
      const event = closed(probe);
      for (const what of ["An event", "A repeated event"]) {
        const answer = await probe.post("", event.eventId, event);
        const outcome = judgeAcknowledgement(answer);
        if (outcome.status !== "ok") throw new Breach(`${what} got ${outcome.cause}${shown(answer)}`);
      }
    },
  },
  {
    id: "signature",
    says: "An event that is unsigned, signed with another secret or signed long ago is not acknowledged",
    needs: ["acknowledges"],
    async check(probe) {
      const forgeries = {
        "with no signature": { secrets: [] },
        "signed with another secret": { secrets: [strangeSecret()] },
        "signed an hour ago": { at: new Date(Date.now() - 3_600_000) },
      };
      for (const [how, signing] of Object.entries(forgeries)) {
        const event = closed(probe);
        const { status } = judgeAcknowledgement(await probe.post("", event.eventId, event, signing));
        if (status === "ok") throw new Breach(`An event ${how} was acknowledged`);
      }
    },
  },
];
