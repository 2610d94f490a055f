import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { spanOf } from "../../shared/calendar.ts";
import { textCell, withoutApostrophe } from "../../shared/csv.ts";

const read = (text) => parse(textCell(text))[0][0];

test.each(["=1+1", "+86", "-1", "@a", "'a", "007", "1e5", "3-4", "MAR1", "1234567890123456789", "12:30", "TRUE"])(
  "the id %s is marked as text, and can be read back",
  (id) => expect([read(id), withoutApostrophe(read(id))]).toEqual([`'${id}`, id]),
);

test.each(["42", "player-7", "王小明", 'a,"b"', "mark"])("the id %s is left as it is", (id) =>
  expect(read(id)).toBe(id),
);

test.each([
  ["Asia/Kathmandu", "2026-12-31", "2026-12-30T18:15:00Z", 24],
  ["America/New_York", "2026-03-08", "2026-03-08T05:00:00Z", 23],
  ["America/Santiago", "2026-09-06", "2026-09-06T04:00:00Z", 23],
  ["Pacific/Kiritimati", "2026-01-01", "2025-12-31T10:00:00Z", 24],
])("in %s, %s starts at %s and has %i hours", (timeZone, day, start, hours) => {
  const at = Date.parse(start);
  expect(spanOf({ from: day, to: day }, timeZone)).toEqual({ start: at, end: at + hours * 3_600_000 });
});
