// The partners that local mode makes, and what they would keep on their side: API keys and webhook secrets.
import * as z from "zod/mini";
import { isLoopback } from "../../shared/address.ts";
import { present } from "../../shared/assert.ts";
import {
  MAX_READ_KEYS,
  type OpsEvent,
  type OpsInput,
  type OpsName,
  type OpsReply,
  type OpsResults,
  type PartnerInfo,
} from "../../shared/contract/ops.ts";
import { READ_ONLY_OPS } from "../../shared/contract/read-only-ops.ts";
import { InputError } from "../../shared/input-error.ts";
import type { Currency } from "../../shared/rules/money.ts";
import type { DataFolder } from "./data-folder.ts";

const FILE = "sandbox.json";
const Keys = z.record(z.string(), z.object({ id: z.string(), apiKey: z.string() }));
const Saved = z.object({
  keys: Keys,
  readKeys: z._default(Keys, () => ({})),
  webhookSecrets: z.record(z.string(), z.array(z.string())),
});

const READ_KEY = "sandbox office";
const PARTNERS = { sandbox: "seamless", "sandbox-transfer": "transfer" };
const CURRENCIES: Currency[] = [
  { code: "USD", decimals: 2 },
  { code: "JPY", decimals: 0 },
  { code: "KWD", decimals: 3 },
  { code: "BTC", decimals: 8 },
];

/** In satoshis. The others are currencies of ISO 4217, which take each game's own limits. */
const LIMITS = { BTC: { min: 2500, max: 1_000_000 } };

function usesReferenceWallet({ walletUrl }: PartnerInfo): boolean {
  const url = walletUrl && new URL(walletUrl);
  return url ? isLoopback(url.host) && url.pathname === "/_local/wallet" : false;
}

export class Sandbox {
  readonly #folder: DataFolder;
  readonly #invoke: (event: unknown) => Promise<unknown>;
  readonly #saved: z.infer<typeof Saved>;

  constructor(folder: DataFolder, invokeOps: (event: unknown) => Promise<unknown>) {
    this.#folder = folder;
    this.#invoke = invokeOps;
    this.#saved = folder.read(FILE, Saved) ?? { keys: {}, readKeys: {}, webhookSecrets: {} };
  }

  get apiKeys(): Record<string, string> {
    return Object.fromEntries(Object.entries(this.#saved.keys).map(([partner, { apiKey }]) => [partner, apiKey]));
  }

  /** For each sandbox partner, the back office with a read key. */
  officeLinks(url: string): Record<string, string> {
    const keys = Object.entries(this.#saved.readKeys);
    return Object.fromEntries(keys.map(([partner, { apiKey }]) => [partner, `${url}/office#key=${apiKey}`]));
  }

  /** The partner's last two, oldest first. */
  webhookSecrets(partner: string): string[] {
    return Object.hasOwn(this.#saved.webhookSecrets, partner) ? (this.#saved.webhookSecrets[partner] as string[]) : [];
  }

  /** Invokes the ops function and keeps any webhook secret that it issues, so any partner can use our wallet. */
  async ops(event: unknown): Promise<OpsReply> {
    const reply = (await this.#invoke(event)) as OpsReply;
    if ("result" in reply && "webhookSecret" in reply.result && reply.result.webhookSecret) {
      const { partner, webhookSecret } = reply.result;
      this.#saved.webhookSecrets[partner.id] = [...this.webhookSecrets(partner.id).slice(-1), webhookSecret];
      this.#folder.write(FILE, this.#saved);
    }
    return reply;
  }

  /** Finishes whatever an earlier start left undone, wherever it was killed. */
  async prepare(walletUrl: string): Promise<void> {
    const { partners } = await this.#run("listPartners", {});
    for (const { id } of partners.filter((each) => usesReferenceWallet(each) && each.walletUrl !== walletUrl)) {
      await this.#run("updatePartner", { partner: id, walletUrl });
    }
    for (const [partner, wallet] of Object.entries(PARTNERS)) {
      const found = partners.find(({ id }) => id === partner);
      if (found?.currencies.some(({ code }) => code === "BTC") && !found.limits?.BTC && !found.ceilings?.BTC)
        await this.#run("updatePartner", { partner, limits: LIMITS });
      if (found?.keys.some(({ id }) => id === this.#saved.keys[partner]?.id)) continue;
      const seamless = wallet === "seamless" && { walletUrl };
      const issued = found
        ? await this.#reissue(found)
        : await this.#run("createPartner", { partner, currencies: CURRENCIES, limits: LIMITS, ...seamless });
      const { id } = present(issued.partner.keys.at(-1), "the new key");
      this.#saved.keys[partner] = { id, apiKey: issued.apiKey };
      this.#folder.write(FILE, this.#saved);
    }
    for (const partner of Object.keys(PARTNERS)) {
      await this.#keepReadKey(partner, partners.find(({ id }) => id === partner)?.readKeys ?? []);
    }
  }

  async #keepReadKey(partner: string, live: PartnerInfo["readKeys"]): Promise<void> {
    if (live.some(({ id }) => id === this.#saved.readKeys[partner]?.id)) return;
    const lost = live.find(({ name }) => name === READ_KEY);
    if (lost) await this.#run("retireKey", { partner, keyId: lost.id });
    else if (live.length >= MAX_READ_KEYS) return;
    const { keyId: id, apiKey } = await this.#run("addKey", { partner, name: READ_KEY, role: "read" });
    this.#saved.readKeys[partner] = { id, apiKey };
    this.#folder.write(FILE, this.#saved);
  }

  /** A key is shown once. If ours was retired, or a kill came before it was saved, we need another. */
  async #reissue(found: PartnerInfo): Promise<OpsResults["rotateKey"]> {
    const partner = found.id;
    if (usesReferenceWallet(found)) {
      if (found.webhookSecrets > 1) await this.#run("retireSecret", { partner });
      await this.#run("rotateSecret", { partner });
      await this.#run("retireSecret", { partner });
    }
    const [older, newer] = found.keys;
    if (older && newer) await this.#run("retireKey", { partner, keyId: older.id });
    return this.#run("rotateKey", { partner });
  }

  async #run<Name extends OpsName>(command: Name, input: OpsInput<Name>): Promise<OpsResults[Name]> {
    const author = READ_ONLY_OPS.includes(command) ? {} : { by: "fairshoe serve" };
    const reply = (await this.ops({ command, ...author, ...input } satisfies OpsEvent<Name>)) as OpsReply<Name>;
    if ("result" in reply) return reply.result;
    throw new InputError(`Cannot set up the sandbox partners: ${command}: ${reply.refusal.detail}`);
  }
}
