import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const docs = new URL("../../docs/", import.meta.url);
const pages = ["../README.md", "../CHANGELOG.md", ...readdirSync(docs).filter((name) => name.endsWith(".md"))];
const read = (url) => readFileSync(url, "utf8");

const anchorOf = (heading) =>
  `#${heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-")}`;
const anchorsIn = (url) => [...read(url).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));

test.each(pages)("every link in %s leads to a page and a heading", (page) => {
  const from = new URL(page, docs);
  const broken = [...read(from).matchAll(/\]\((?!https?:)([^)]+)\)/g)].filter(([, link]) => {
    const to = new URL(link, from);
    return !existsSync(to) || (to.hash && !anchorsIn(to).includes(to.hash));
  });
  expect(broken.map(([, link]) => link)).toEqual([]);
});

test("the README lists every page", () => {
  const readme = read(new URL(pages[0], docs));
  expect(pages.slice(2).filter((page) => !readme.includes(`(docs/${page})`))).toEqual([]);
});
