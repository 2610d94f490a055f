// A partner's page with the table in a frame. Outside this repository, the SDK is `fairshoe-client`.
import { embedTable, type FrameEvent } from "../../sdk/index.ts";
import { byId, h, onPress } from "../parts/dom.ts";
import { note } from "../parts/note.ts";

const SESSION_CLOSED = 409;

// The player's money is in the session, so a reload must come back to it. A real site keeps its id with the login.
const lastSession = note<string>("sessionStorage", "session");
let session = lastSession.read() ?? crypto.randomUUID();

/** Calls the site's own backend, which holds the API key: see `infra/local/casino.ts`. */
async function backend(path: "launch" | "deposit"): Promise<{ launchUrl: string; token: string }> {
  const response = await fetch(path, { method: "POST", body: JSON.stringify({ session }) });
  const answer = await response.json();
  if (response.ok) return answer;
  log(answer);
  throw new Error(answer.message, { cause: response.status });
}

function log(event: object): void {
  byId("events").prepend(h("li", {}, JSON.stringify(event)));
}

/** A session that has closed has paid its money out, and its id cannot be used again. */
async function launch(): Promise<string> {
  lastSession.write(session);
  const { launchUrl } = await backend("launch").catch((error) => {
    if (error.cause !== SESSION_CLOSED) throw error;
    session = crypto.randomUUID();
    lastSession.write(session);
    return backend("launch");
  });
  return launchUrl;
}

async function renew(): Promise<void> {
  table.setToken((await backend("launch")).token);
}

function onEvent(event: FrameEvent): void {
  log(event);
  if (event.type === "token-expiring") void renew();
}

const table = embedTable(byId<HTMLIFrameElement>("table"), await launch(), onEvent);

onPress({
  pause: table.pause,
  resume: table.resume,
  deposit: () => backend("deposit").then(table.readBalance),
  renew,
});
