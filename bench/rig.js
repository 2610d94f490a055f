// A local server for setting up, and instances of the real and the bare function that share its store.
import { fork } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { functionBuild } from "../scripts/build-function.mjs";
import { startServer, temporaryFolder } from "../test/support/server.js";
import { backend, holding, ok } from "../test/support/sitting.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const REAL = here("../dist/functions/player/index.mjs");

/** Builds an entry point as the real functions are built. */
export async function buildLike(entry, changes) {
  const outdir = temporaryFolder();
  await build({ ...functionBuild(here(entry)), ...changes, outdir });
  return join(outdir, "index.mjs");
}

/** The address of a relay that holds back each of the server's answers. */
async function fartherAway(url, ms) {
  if (ms === 0) return url;
  const relay = createTcpServer({ noDelay: true }, (near) => {
    const far = connect({ host: "127.0.0.1", port: new URL(url).port, noDelay: true });
    near.pipe(far).on("data", (chunk) => setTimeout(() => near.write(chunk), ms));
    near.on("error", () => {}).on("close", () => far.destroy());
    far.on("error", () => {}).on("close", () => near.destroy());
  });
  await once(relay.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${relay.address().port}`;
}

export async function startRig({ awayMs = 0 } = {}) {
  const server = await startServer({ sweepSeconds: 0, tokenSeconds: 7200, lockSeconds: 300 });
  const secret = JSON.stringify({ SecretString: JSON.parse(readFileSync(join(server.data, "secret.json"))).value });
  const secrets = createServer((_, response) => response.end(secret));
  await once(secrets.listen(0, "127.0.0.1").unref(), "listening");
  // Local mode reads the secret every second, and a deployment every minute.
  const settings = join(server.data, "deployed.json");
  writeFileSync(
    settings,
    JSON.stringify({ ...JSON.parse(readFileSync(join(server.data, "settings.json"))), local: false }),
  );
  const env = {
    FAIRSHOE_TABLE: server.table,
    FAIRSHOE_SECRET: "bench",
    FAIRSHOE_SETTINGS: settings,
    AWS_REGION: "us-east-1",
    AWS_ACCESS_KEY_ID: "bench",
    AWS_SECRET_ACCESS_KEY: "bench",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ENDPOINT_URL_DYNAMODB: await fartherAway(server.store, awayMs),
    AWS_ENDPOINT_URL_SECRETS_MANAGER: await fartherAway(`http://127.0.0.1:${secrets.address().port}`, awayMs),
  };

  return {
    server,
    /** A private table on the transfer wallet. */
    async seat(dealing = "open") {
      const [id, owner] = [randomBytes(8).toString("hex"), backend(server, "sandbox-transfer")];
      const request = { player: id, game: "punto-banco", currency: "USD", dealing };
      const player = holding(server, await ok(owner.call("PUT", `/v1/sessions/${id}`, request)));
      await ok(owner.transfer(id, `${id}-in`, "buy-in", 1e9));
      return { table: player.table, token: player.token, dealing, next: await player.view() };
    },
    async instance(bundle, { itemBytes = 0, execArgv = [] } = {}) {
      const child = fork(here("instance.js"), [bundle], {
        env: { ...env, ITEM_BYTES: itemBytes },
        execArgv: ["--no-warnings", ...execArgv],
        stdio: ["ignore", "ignore", "inherit", "ipc"],
      });
      await once(child, "message");
      return {
        async play(seat, rounds) {
          child.send({ seat, rounds });
          const [{ next, ...report }] = await once(child, "message");
          seat.next = next;
          return report;
        },
        async stop() {
          child.disconnect();
          await once(child, "exit");
        },
      };
    },
  };
}
