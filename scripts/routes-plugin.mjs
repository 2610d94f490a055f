// The SDK needs only each route's address. This spares its bundles the schemas and the docs of the declarations.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const SOURCE = fileURLToPath(new URL("../shared/contract/routes.ts", import.meta.url));
const { outputFiles } = await build({ entryPoints: [SOURCE], bundle: true, format: "esm", write: false });
const { ROUTES } = await import(
  `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`
);
const addresses = Object.entries(ROUTES).map(([name, { method, path, caller }]) => [name, { method, path, caller }]);

/** @type {import("esbuild").Plugin} */
export const routeAddresses = {
  name: "route-addresses",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /contract\/routes\.ts$/ }, ({ importer }) =>
      /clients.sdk/.test(importer) ? { path: "routes", namespace: "addresses" } : undefined,
    );
    const contents = `export const ROUTES = ${JSON.stringify(Object.fromEntries(addresses))};`;
    onLoad({ filter: /./, namespace: "addresses" }, () => ({ contents }));
  },
};
