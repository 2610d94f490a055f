// Runs a synthesised template: its routes, and its bundles with their own environment, under AWS's runtime client.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gateway } from "../../infra/local/gateway.ts";
import { listen as listenOn, serverFor } from "../../infra/local/http.ts";
import { scratchFolder } from "../infra/template.js";
import { call, cli } from "../support/server.js";
import { startLambda } from "./lambda.js";
import { drain } from "./queues.js";
import { listen } from "./tools.js";

/** The layer's settings, but with a beacon and wallets on loopback. */
function settingsFile(template, { beacon }) {
  const path = join(scratchFolder(), "settings.json");
  const deployed = JSON.parse(readFileSync(template.functions.player.settings, "utf8"));
  const onLoopback = { local: true, beacon: { chain: beacon.chain, relays: [beacon.url] } };
  writeFileSync(path, JSON.stringify({ ...deployed, ...onLoopback }));
  return path;
}

/** Lambda's Invoke, for the functions that have a fixed name. */
function serveInvoke({ functions }, lambdas) {
  return listen(async (request, body, response) => {
    const name = Object.keys(functions).find(
      (name) => request.url === `/2015-03-31/functions/${functions[name].FunctionName}/invocations`,
    );
    if (!name) return response.writeHead(404).end("{}");
    response.end(JSON.stringify(await lambdas[name].invoke(JSON.parse(body))));
  });
}

export async function deploy(template, account) {
  const started = [];
  const settings = settingsFile(template, account);
  async function start(name, aheadMs) {
    const variables = Object.entries(template.functions[name].Environment.Variables);
    const environment = {
      ...Object.fromEntries(variables.map(([variable, value]) => [variable, account.refs[value.Ref] ?? value])),
      FAIRSHOE_SETTINGS: settings,
      AWS_ENDPOINT_URL: account.recorder.url,
    };
    const lambda = await startLambda(name, template.functions[name], environment, aheadMs);
    started.push(lambda);
    return lambda;
  }
  const lambdas = {};
  for (const name of Object.keys(template.functions)) lambdas[name] = await start(name);

  const routes = Object.entries(template.routes).map(([key, servedBy]) => {
    const [method, path] = key.split(" ");
    return { method, path, servedBy };
  });
  const api = serverFor(gateway(routes, (caller, event) => lambdas[caller].invoke(event)));
  const url = await listenOn(api, 0);
  const invoker = await serveInvoke(template, lambdas);
  const env = {
    AWS_ENDPOINT_URL_LAMBDA: invoker.url,
    AWS_REGION: "us-east-1",
    AWS_ACCESS_KEY_ID: "test",
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_PROFILE: undefined,
    AWS_EC2_METADATA_DISABLED: "true",
  };

  return {
    url,
    call: (method, path, request) => call(url + path, method, request),
    /** The built command line, as ops run it against a stack. */
    fairshoe: (args) => cli([...args, "--stack", "fairshoe-test", "--json"], { env }),
    /**
     * Runs the sweeper and the workers on what it sent. Resolves to their metrics.
     * A sweep that is `aheadMs` in the future gets instances of its own.
     */
    async sweep(aheadMs) {
      const running = {};
      for (const name of ["sweeper", "money", "books"])
        running[name] = aheadMs ? await start(name, aheadMs) : lambdas[name];
      await running.sweeper.invoke({});
      const metrics = {};
      for (const line of await drain(template, account, running)) {
        for (const { Name } of line._aws?.CloudWatchMetrics[0].Metrics ?? [])
          metrics[Name] = (metrics[Name] ?? 0) + line[Name];
      }
      return metrics;
    },
    migrate: () => lambdas.migrate.invoke({}),
    /** Gives the workers what is on the queues now. */
    drain: () => drain(template, account, lambdas),
    /** Whole once it has stopped. */
    logLines: () => started.flatMap((lambda) => lambda.output().split("\n")).filter(Boolean),
    async stop() {
      api.close().closeAllConnections();
      invoker.stop();
      await Promise.all(started.map((lambda) => lambda.stop()));
    },
  };
}
