import { expect } from "vitest";
import { DOWN, scenario } from "./house.js";

scenario(
  "a closed table still pays and announces, once the key that signed its last entry is revoked",
  async (house) => {
    const ann = await house.seat("ann");
    Object.assign(house.wallet.on, { credit: () => DOWN, event: () => DOWN });
    await ann.play();
    await ann.close();
    await house.wait(120_000);
    expect(await house.ops("revokeKey", { version: 1 })).toHaveProperty("result");
    await house.wait(120_000);

    expect((await ann.close()).status).toBe(200);
    house.wallet.on = {};
    await house.wait(900_000);
    await house.work(ann);
    expect([ann.owed(), ann.state().notices ?? [], house.metric("Faults")]).toEqual([[], [], 0]);
  },
);
