import type { Health } from "../shared/contract/answers.ts";
import { loadKeyring } from "./keys/keyring.ts";
import type { App } from "./ports.ts";
import { isServiceStopped } from "./store/service-stop.ts";

/** Throws if the store or the secret fails. Both reads are cached, since anyone may ask. */
export async function health(app: App): Promise<Health> {
  const [stopped] = await Promise.all([isServiceStopped(app), loadKeyring(app)]);
  return { status: stopped ? "stopped" : "ok" };
}
