import { beforeAll, expect, it } from "vitest";
import { planFrom } from "./plan.js";
import { loadProduct } from "./product.js";
import { play, search } from "./scenario.js";

let product;
beforeAll(async () => {
  product = await loadProduct();
});

it("no house gains unreported, and no honest one is accused", async () => {
  const seen = new Set();
  for await (const { plan, violations, counts } of search(product, { count: 240 })) {
    expect(violations, `npm run search -- --seed ${plan.seed} --count 1 --trace`).toEqual([]);
    for (const name of Object.keys(counts)) seen.add(name);
  }
  const expected = ["bets dealt", "alarms", "reported: dodge", "reported: surprise", "reported: late", "files edited"];
  expect([...seen]).toEqual(expect.arrayContaining(expected));
});

it("a seed replays exactly", async () => {
  const answers = async () => (await play(product, planFrom(9, product.QUICKNET))).house.wire.map(({ text }) => text);
  expect(await answers()).toEqual(await answers());
});
