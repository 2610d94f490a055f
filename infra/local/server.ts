// Local mode: the bundles that a stack deploys, with a stand-in for everything around them.
// It has no orderly shutdown, since it must survive `kill -9` anyway.
import * as z from "zod/mini";
import type { PricedGame } from "../../shared/contract/game-file.ts";
import { ROUTES } from "../../shared/contract/routes.ts";
import type { Settings } from "../../shared/contract/settings.ts";
import { InputError } from "../../shared/input-error.ts";
import { standInBeacon } from "./beacon.ts";
import { startCasino } from "./casino.ts";
import { DataFolder } from "./data-folder.ts";
import { tellingOfFalseLocks } from "./false-locks.ts";
import { FunctionLog } from "./function-log.ts";
import { localFunctions } from "./functions.ts";
import { gateway } from "./gateway.ts";
import { type Listener, listen, readJson, serverFor } from "./http.ts";
import { LOCAL_PREFIX, localRoutes } from "./local-routes.ts";
import { LocalQueues } from "./queues.ts";
import { Sandbox } from "./sandbox.ts";
import { secretsManager } from "./secrets.ts";
import { ensureTable, loopbackStore, startEmbeddedStore } from "./store.ts";
import { scheduleSweeps } from "./sweeps.ts";
import { journaledLedger } from "./wallet/journal.ts";
import { referenceWallet } from "./wallet/wallet.ts";

export interface LocalOptions {
  port: number;
  data: string;
  games: PricedGame[];
  store?: string;
  table: string;
  sweepSeconds: number;
  idleSeconds: number;
  tokenSeconds: number;
  lockSeconds?: number;
}

export interface LocalServer {
  url: string;
  data: string;
  log: string;
  store: string;
  table: string;
  apiKeys: Record<string, string>;
  /** What `sandbox`'s wallet calls are signed with. */
  webhookSecret?: string;
  /** A sample partner's site, with the table in a frame. */
  casino: string;
  /** For each sandbox partner, the back office with a read key. */
  offices: Record<string, string>;
}

interface Assembly {
  listener: Listener;
  summary: LocalServer;
  /** Held so that its lock is not collected. */
  folder: DataFolder;
}

async function assemble(url: string, options: LocalOptions): Promise<Assembly> {
  const { table, games, tokenSeconds, idleSeconds, lockSeconds } = options;
  const givenStore = options.store === undefined ? undefined : loopbackStore(options.store);
  const folder = await DataFolder.open(options.data);
  const store = givenStore ?? (await startEmbeddedStore(folder.path("store"), table));
  await ensureTable(store, table);

  const drand = standInBeacon(folder);
  const beacon = { chain: drand.chain, relays: [`${url}${LOCAL_PREFIX}/drand`] };
  folder.write<Settings>("settings.json", {
    stage: "local",
    games,
    beacon,
    tokenSeconds,
    idleSeconds,
    lockSeconds,
    local: true,
  });
  const log = new FunctionLog(folder.path("functions.log"));
  const queues = new LocalQueues();
  const functions = localFunctions({
    built: new URL("..", import.meta.url),
    table,
    settingsFile: folder.path("settings.json"),
    storeUrl: store,
    secretsUrl: await listen(serverFor(secretsManager(folder)).unref(), 0),
    queuesUrl: await listen(serverFor(queues.listener).unref(), 0),
    log,
  });

  const sandbox = new Sandbox(folder, (event) => functions.ops.invoke(event));
  const ledger = journaledLedger(folder.path("wallet.jsonl"));
  await sandbox.prepare(`${url}${LOCAL_PREFIX}/wallet`);
  const sweep = scheduleSweeps(functions, queues, options.sweepSeconds);

  const api = gateway(
    Object.values(ROUTES),
    tellingOfFalseLocks(drand, (caller, event) => functions[caller].invoke(event)),
  );
  const local = localRoutes({
    drand: drand.endpoints,
    wallet: referenceWallet(ledger, (partner) => sandbox.webhookSecrets(partner)),
    ops: { POST: async ({ request }) => sandbox.ops(await readJson(request, z.unknown())) },
    support: { POST: async ({ request }) => functions.support.invoke(await readJson(request, z.unknown())) },
    queues: queues.endpoints,
    sweep: { POST: sweep },
    migrate: { POST: () => functions.migrate.invoke({}) },
  });
  const webhookSecret = sandbox.webhookSecrets("sandbox").at(-1);
  const casino = await startCasino(
    url,
    sandbox.apiKeys["sandbox-transfer"],
    new URL("../web/host.html", import.meta.url),
  );
  return {
    listener: (request, response) => (request.url?.startsWith(`${LOCAL_PREFIX}/`) ? local : api)(request, response),
    summary: {
      url,
      data: folder.root,
      log: log.path,
      store,
      table,
      apiKeys: sandbox.apiKeys,
      webhookSecret,
      casino,
      offices: sandbox.officeLinks(url),
    },
    folder,
  };
}

export async function startLocal(options: LocalOptions): Promise<LocalServer> {
  // The port comes first, as the settings name it. A request that comes early waits for the rest.
  const server = serverFor(async (request, response) => (await assembly).listener(request, response));
  const assembly: Promise<Assembly> = listen(server, options.port).then(
    (url) => assemble(url, options),
    ({ code, message }: NodeJS.ErrnoException) => {
      const cause = code === "EADDRINUSE" ? "it is in use" : message;
      throw new InputError(`Cannot listen on port ${options.port}: ${cause}. Choose another with --port.`);
    },
  );
  try {
    return (await assembly).summary;
  } catch (error) {
    server.close().closeAllConnections();
    throw error;
  }
}
