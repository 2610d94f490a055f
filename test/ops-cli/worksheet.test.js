import { expect, test } from "vitest";
import { readWorksheet, writeWorksheet } from "../../clients/cli/ops/worksheet.ts";

const table = (id, wallet, seats) => ({
  partner: "acme",
  table: id,
  wallet,
  currency: { code: "USD", decimals: 2 },
  seats,
});
const FROZEN = [
  table("chips", "transfer", [{ session: "007", player: "ann", balance: 9000 }]),
  table("shared", "seamless", [
    { session: "open", player: "bob", balance: 1, openBet: { amount: 2500, debitId: "n-3-debit" } },
    { session: "idle", player: "cy", balance: 1 },
  ]),
  table("empty", "transfer", []),
];
// In release 1's columns, which must still be read.
const FILLED = `partner,table,session,player,currency,decimals,backup_balance,open_bet,debit_id,agreed_balance,roll_back
acme,chips,007,ann,USD,2,9000,,,1250,n/a
acme,shared,open,bob,USD,2,,2500,n-3-debit,n/a,yes
acme,shared,idle,cy,USD,2,,,,n/a,n/a
acme,empty,,,USD,2,,,,n/a,n/a
`;
const AGREED = [
  { partner: "acme", table: "chips", agreements: [{ session: "007", balance: 1250 }] },
  { partner: "acme", table: "shared", agreements: [{ session: "open", rollBack: true }, { session: "idle" }] },
  { partner: "acme", table: "empty", agreements: [] },
];
const read = (text) => readWorksheet(text, "w.csv", FROZEN);

test("a new worksheet leaves empty just the cells that need agreeing", () => {
  expect(
    writeWorksheet(FROZEN),
  ).toBe(`partner,table,session,player,currency,decimals,backup_balance,open_bet,sealed_bet_returns,debit_id,agreed_balance,roll_back
acme,chips,'007,ann,USD,2,9000,,,,,n/a
acme,shared,open,bob,USD,2,,2500,,n-3-debit,n/a,
acme,shared,idle,cy,USD,2,,,,,n/a,n/a
acme,empty,,,USD,2,,,,,n/a,n/a
`);
});

test.each([
  ["as written", FILLED],
  ["on Windows, with a title and empty rows", `Agreed, with Acme\n\n${FILLED},,,\n`.replaceAll("\n", "\r\n")],
  ["with semicolons, and commas in a note", FILLED.replaceAll(",", ";").replaceAll("\n", ";seen, agreed\n")],
  ["with commas, and semicolons in a note", FILLED.replaceAll("\n", ",seen; agreed\n")],
  ["with tabs", FILLED.replaceAll(",", "\t")],
  ["with every cell quoted", FILLED.replace(/[^,\n]+/g, '"$&"')],
  ["with a spreadsheet's words", FILLED.replace("agreed_balance", "Agreed Balance").replace("yes", "TRUE")],
])("it reads alike %s", (_, text) => {
  expect(read(text)).toEqual({ reconciliations: AGREED, skipped: [] });
});

test.each([
  [
    "1250",
    "12.50",
    'line 2: agreed_balance must be whole minor units in plain digits, as backup_balance is, not "12.50"',
  ],
  ["1250", '"1,250"', "line 2: agreed_balance must be whole minor units"],
  ["1250", "1.25E+03", "line 2: agreed_balance must be whole minor units"],
  ["1250", "1,250", "line 2: the header has 11 cells, and this row 12. Write amounts without separators."],
  ["yes", "", "line 3: roll_back must be yes or no"],
  ["n/a,yes", "500,yes", "line 3: agreed_balance must be n/a for this session"],
  ["007", "7", 'line 2: table chips has no session "7". A spreadsheet changes an id'],
  ["idle", "open", "line 4: session open has a row already"],
  [/.*idle.*\n/, "", "has no row for session idle of table shared"],
  ["player", "agreed_balance", "has two columns named agreed_balance"],
  ["roll_back", "back", "has no header row"],
  ["ann", '"ann', "is not valid CSV"],
])("changing %s to %j is refused, with its place", (from, to, message) => {
  expect(() => read(FILLED.replace(from, to))).toThrow(message);
});

test("a row of a table that is not frozen is skipped and reported", () => {
  expect(read(FILLED.replace("chips", "done"))).toEqual({
    reconciliations: AGREED.slice(1),
    skipped: [{ place: "w.csv, line 2", partner: "acme", table: "done" }],
  });
});

test("ids that a spreadsheet would split or run stay text, and come back as they were", () => {
  const frozen = [table("t", "transfer", [{ session: "-V1+=", player: '=A1,"x"; y', balance: 5 }])];
  const written = writeWorksheet(frozen);
  expect(written).toContain(`acme,t,'-V1+=,"'=A1,""x""; y",USD`);
  const filled = written.replace(",,n/a", ",7,n/a");
  for (const text of [filled, filled.replace("'-V1", "-V1")]) {
    const [{ agreements }] = readWorksheet(text, "w.csv", frozen).reconciliations;
    expect(agreements).toEqual([{ session: "-V1+=", balance: 7 }]);
  }
});
