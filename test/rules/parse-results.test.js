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
  ["\nPlayer,Banker\n,\nP,\n,B\n", "pb"],
  ["Player, Banker\nP, \n ,B", "pb"],
  ["Player,,Banker\nP,,\n,,B", "pb"],
  ["B,\nP,\nB,", "bpb"],
  ["B,B\nP,", "bbp"],
  ["P,B\nB,P\nB,", "pbbpb"],
  ["B PP P\n", "bppp"],
  ["B BBP\nP", "bbbpp"],
  ["B PPB\nP", "bppbp"],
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
  ["Player,Banker\nP,\nB,", 'The first line, "Player,Banker", may be a header or 2 results.'],
  ["P,Banker,T\nB,B,P", "may be a header"],
  ["P PP B", "with a pair"],
  ["a".repeat(99), `Result 1 is "${"a".repeat(20)}":`],
  ["B, P PP, B BP", '"P PP" may be one coup with a pair'],
  ["B P PP B BP", "with a pair"],
  ["B PP\nP", "with a pair"],
  ["banker,BP\nplayer,", "with a pair"],
])("%j is refused: %s", (text, cause) => {
  expect(() => parseResults(text)).toThrow(cause);
});
