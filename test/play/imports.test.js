import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const folder = new URL("../../clients/web/play/", import.meta.url);

test("the table imports only what the client package exports", () => {
  const targets = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => readFileSync(new URL(file, folder), "utf8").match(/(?<="[./]+)(sdk|shared)\/[^"]+/g) ?? []);
  expect(new Set(targets)).toEqual(new Set(["sdk/index.ts", "sdk/lock.ts", "shared/rules/index.ts"]));
});
