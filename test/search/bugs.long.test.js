import { expect, it } from "vitest";
import { BUGS } from "./bugs.js";
import { loadProduct } from "./product.js";
import { findBug, play } from "./scenario.js";

const product = await loadProduct();

it.each(Object.entries(BUGS))("the search finds %s, and the same plan passes with the cure in", async (_, bug) => {
  const found = await findBug(bug, { from: bug.foundAt, count: 10_000 });
  expect(found).toBeDefined();
  expect((await play(product, found.plan)).violations).toEqual([]);
});
