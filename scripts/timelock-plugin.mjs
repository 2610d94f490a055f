// Users need two functions of tlock-js, and not its 11 MB. It is CommonJS, and uses older releases of libraries that
// our bundles leave out. So it is bundled apart first, as one module that runs in Node and in a browser.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const { outputFiles } = await build({
  stdin: {
    contents: 'export { decryptOnG2, encryptOnG2RFC9380 } from "tlock-js/crypto/ibe.js";',
    resolveDir: fileURLToPath(new URL("..", import.meta.url)),
  },
  bundle: true,
  format: "esm",
  platform: "browser",
  write: false,
});

/** @type {import("esbuild").Plugin} */
export const bundledTimelock = {
  name: "bundled-timelock",
  setup({ onLoad }) {
    onLoad({ filter: /tlock-js.crypto.ibe\.js$/ }, () => ({ contents: outputFiles[0].text }));
  },
};
