// Node's own support for source maps would parse them at every cold start. This reads one when a fault is logged.
import { readFileSync } from "node:fs";
import { SourceMap, type SourceMapping } from "node:module";

const FRAME = /^ +at .*?(file:\S+\.mjs):(\d+):(\d+)\)?$/gm;
const maps = new Map<string, SourceMap>();

function mapOf(url: string): SourceMap {
  const map = maps.get(url) ?? new SourceMap(JSON.parse(readFileSync(new URL(`${url}.map`), "utf8")));
  maps.set(url, map);
  return map;
}

export function inSource(stack: string): string {
  return stack.replace(FRAME, (frame, url: string, line: string, column: string) => {
    try {
      const found = mapOf(url).findEntry(Number(line) - 1, Number(column) - 1) as SourceMapping;
      const file = found.originalSource.replace(/^(\.\.\/)+/, "");
      return `    at ${file}:${found.originalLine + 1}:${found.originalColumn + 1}`;
    } catch {
      // Lambda's own runtime has no map.
      return frame;
    }
  });
}
