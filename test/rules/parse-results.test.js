import { expect, test } from "vitest";
import { parseResults } from "../../shared/rules/parse-results.ts";

test.each([
  ["Player,Banker,Tie\nP,,\n,B,\n,B,\n,,T", "pbbt"],
  ['"Banker";"Player"\n"";"Player"\n"Banker";""', "pb"],
  ["庄\t闲\t和\n庄\t\t\n\t\t和", "bt"],
  ["P,B,T\n,B,\nP,,", "bp"],
  ["Player,Banker,Tie", "pbt"],
  ["P,B,T\nB,B,P", "pbtbbp"],
  ["Banker,Player\nBanker,Banker", "bpbb"],
  ["banker\nplayer", "bp"],
  ["B PP B", "bppb"],
  ["B, PP, T", "bppt"],
  ["BP BP B", "bpbpb"],
  ["BBB PP\nB PP", "bbbppbpp"],
])("%j is read as %s", (text, letters) => {
  expect(
    parseResults(text)
      .map((winner) => winner[0])
      .join(""),
  ).toBe(letters);
});

test.each([
  ["Player,Banker,Tie\nP\nB\nB\nT", "may be a header"],
  ["Player Banker Tie\nP\nB", "may be a header"],
  ["Player,Banker,Tie\nB,,\n,P,", "may be a header"],
  ["Player,Banker,Tie\n1,0,0", "may be a header"],
  ["B, P PP, B BP", '"P PP" may be one coup with a pair'],
  ["B P PP B BP", "with a pair"],
  ["B PP\nP", "with a pair"],
  ["banker,BP\nplayer,", "with a pair"],
])("%j is refused: %s", (text, cause) => {
  expect(() => parseResults(text)).toThrow(cause);
});
