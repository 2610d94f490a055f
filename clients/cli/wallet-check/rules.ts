// The rules of the wallet protocol, each with a way to catch a wallet that breaks it.
// On a wallet that keeps them all, the checks together leave the balance as it was.
import { Breach, type Call, type Probe, type Signing, strangeSecret } from "./probe.ts";

export interface Rule {
  id: string;
  says: string;
  /** Earlier rules without which this check would fail too, and so point at the wrong thing. */
  needs?: string[];
  check: (probe: Probe, stake: number) => Promise<unknown>;
}

/** How many calls race. The test player needs this many stakes. */
export const RACERS = 5;

const copies = <T>(make: () => T): T[] => Array.from({ length: RACERS }, make);

async function taken(probe: Probe, stake: number): Promise<Call> {
  const debit = probe.debit(stake);
  await probe.ok(debit);
  return debit;
}

/** Every kind of call, signed in a way that the wallet must not obey. */
async function ignoresAll(probe: Probe, stake: number, how: string, signing: (call: Call) => Signing): Promise<void> {
  const debit = await taken(probe, stake);
  for (const call of [probe.balanceCall(), probe.debit(stake), probe.credit(debit, stake), probe.rollback(debit)]) {
    const what = `A ${call.name} call ${how}`;
    await probe.moves(0, what, async () => {
      if ((await probe.send(call, signing(call))).status === "ok") throw new Breach(`${what} was answered ok`);
    });
  }
}

async function pays(probe: Probe, call: Call, amount: number): Promise<void> {
  const what = `A ${call.name} of ${call.body.amount}`;
  await probe.moves(amount, what, () => probe.ok(call, what));
}

async function paysOnce(probe: Probe, call: Call): Promise<void> {
  await probe.ok(call);
  await probe.moves(0, `A repeated ${call.name}`, () => probe.ok(call, `A repeated ${call.name}`));
}

/** A copy that loses the race may fail, as the service would send it again. */
function racesOnce(probe: Probe, call: Call, amount: number): Promise<void> {
  return probe.moves(amount, `${RACERS} copies of a ${call.name} at once`, async () => {
    await Promise.all(copies(() => probe.send(call)));
    await probe.ok(call, `A repeated ${call.name}`);
  });
}

export const RULES: Rule[] = [
  {
    id: "answers",
    says: "A balance call gets a 2xx status and ok with whole minor units, within 3 s and with no redirect",
    check: (probe) => probe.balance(),
  },
  {
    id: "signature",
    says: "A call that is unsigned, signed with another secret or altered is not obeyed",
    async check(probe, stake) {
      await ignoresAll(probe, stake, "with no signature", () => ({ secrets: [] }));
      await ignoresAll(probe, stake, "signed with another secret", () => ({ secrets: [strangeSecret()] }));
      await ignoresAll(probe, stake, "altered after signing", ({ body }) => ({
        text: JSON.stringify({ ...body, amount: 0 }),
      }));
    },
  },
  {
    id: "timestamp",
    says: "A call that was signed long ago is not obeyed",
    needs: ["signature"],
    check: (probe, stake) =>
      ignoresAll(probe, stake, "signed an hour ago", () => ({ at: new Date(Date.now() - 3_600_000) })),
  },
  {
    id: "rotation",
    says: "One good signature among several is enough, as while a secret is rotated",
    async check(probe) {
      await probe.ok(probe.balanceCall(), "A call whose first signature is good", {
        secrets: [probe.secret, strangeSecret()],
      });
      await probe.ok(probe.balanceCall(), "A call whose second signature is good", {
        secrets: [strangeSecret(), probe.secret],
      });
    },
  },
  { id: "debit", says: "A debit takes its amount", check: (probe, stake) => pays(probe, probe.debit(stake), -stake) },
  {
    id: "credit",
    says: "A credit adds its amount",
    check: async (probe, stake) => pays(probe, probe.credit(await taken(probe, stake), 2 * stake), 2 * stake),
  },
  {
    id: "zero-credit",
    says: "A credit of zero, which ends a lost round, is ok",
    check: async (probe, stake) => pays(probe, probe.credit(await taken(probe, stake), 0), 0),
  },
  {
    id: "rollback",
    says: "A rollback returns what its debit took",
    check: async (probe, stake) => pays(probe, probe.rollback(await taken(probe, stake)), stake),
  },
  {
    id: "new-balance",
    says: "An ok carries the balance after the call",
    async check(probe, stake) {
      const [won, voided] = [probe.debit(stake), probe.debit(stake)];
      for (const call of [won, probe.credit(won, stake), voided, probe.rollback(voided)]) {
        const [told, actual] = [await probe.ok(call), await probe.balance()];
        if (told !== actual)
          throw new Breach(`A ${call.name} answered a balance of ${told ?? "no use"}, and it was ${actual}`);
      }
    },
  },
  {
    id: "funds",
    says: "A debit above the balance is refused",
    async check(probe) {
      const [debit, what] = [probe.debit((await probe.balance()) + 1), "A debit above the balance"];
      await probe.moves(0, what, async () => {
        const reply = await probe.expect("refused", debit, what);
        if (reply.status !== "refused" || reply.walletCode === "insufficient-funds") return;
        probe.advice.push(
          'Refuse a debit above the balance with the reason "insufficient-funds", and the player is told why.',
        );
      });
    },
  },
  {
    id: "repeated-debit",
    says: "A repeated debit is ok and takes nothing more",
    check: (probe, stake) => paysOnce(probe, probe.debit(stake)),
  },
  {
    id: "repeated-credit",
    says: "A repeated credit is ok and adds nothing more",
    check: async (probe, stake) => paysOnce(probe, probe.credit(await taken(probe, stake), stake)),
  },
  {
    id: "repeated-rollback",
    says: "A repeated rollback is ok and returns nothing more",
    check: async (probe, stake) => paysOnce(probe, probe.rollback(await taken(probe, stake))),
  },
  {
    id: "repeated-refusal",
    says: "A refused debit stays refused, even once the money is there",
    needs: ["funds", "rollback"],
    async check(probe, stake) {
      const held = await taken(probe, stake);
      const debit = probe.debit((await probe.balance()) + 1);
      await probe.expect("refused", debit, "A debit above the balance");
      await probe.ok(probe.rollback(held));
      await probe.expect("refused", debit, "A refused debit, repeated after the balance rose,");
    },
  },
  {
    id: "lone-rollback",
    says: "A rollback whose debit never came is ok and moves nothing",
    async check(probe, stake) {
      const what = "A rollback with no debit";
      await probe.moves(0, what, () => probe.ok(probe.rollback(probe.debit(stake)), what));
    },
  },
  {
    id: "refused-rollback",
    says: "A rollback of a refused debit is ok and moves nothing",
    needs: ["funds"],
    async check(probe) {
      const [debit, what] = [probe.debit((await probe.balance()) + 1), "A rollback of a refused debit"];
      await probe.expect("refused", debit, "A debit above the balance");
      await probe.moves(0, what, () => probe.ok(probe.rollback(debit), what));
    },
  },
  {
    id: "late-debit",
    says: "A debit that comes after its rollback is refused",
    async check(probe, stake) {
      const [debit, what] = [probe.debit(stake), "A debit after its rollback"];
      await probe.send(probe.rollback(debit));
      await probe.moves(0, what, () => probe.expect("refused", debit, what));
    },
  },
  {
    id: "debit-after-end",
    says: "A copy of a debit that comes after its rollback takes nothing",
    async check(probe, stake) {
      const debit = await taken(probe, stake);
      await probe.ok(probe.rollback(debit));
      await probe.moves(0, "A debit repeated after its rollback", () => probe.send(debit));
    },
  },
  {
    id: "racing-copies",
    says: "Copies of one call at the same moment move money once",
    needs: ["debit", "rollback", "repeated-debit", "repeated-credit", "repeated-rollback"],
    async check(probe, stake) {
      const debit = probe.debit(stake);
      await racesOnce(probe, debit, -stake);
      await racesOnce(probe, probe.credit(debit, stake), stake);
      await racesOnce(probe, probe.rollback(await taken(probe, stake)), stake);
    },
  },
  {
    id: "racing-debits",
    says: "Different debits at the same moment all count",
    needs: ["debit", "repeated-debit"],
    check: (probe, stake) =>
      probe.moves(-RACERS * stake, `${RACERS} debits at once`, async () => {
        const debits = copies(() => probe.debit(stake));
        await Promise.all(debits.map((debit) => probe.send(debit)));
        for (const debit of debits) await probe.ok(debit, "A repeated debit");
      }),
  },
  {
    id: "racing-rollback",
    says: "A debit and its rollback at the same moment cancel out",
    needs: ["rollback", "repeated-rollback", "racing-debits"],
    check: (probe, stake) =>
      probe.moves(0, "Debits racing their rollbacks", async () => {
        for (const debit of copies(() => probe.debit(stake))) {
          await Promise.all([probe.send(debit), probe.send(probe.rollback(debit))]);
          await probe.ok(probe.rollback(debit), "A repeated rollback");
        }
      }),
  },
];
