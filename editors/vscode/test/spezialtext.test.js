import assert from "node:assert/strict";
import { test } from "node:test";
import { shipped, tokenizer } from "./tokens.js";

const { pieces, endsAtRoot } = await tokenizer("spezialtext");

/** @type {[string, string, Record<string, string[]>][]} */
const CASES = [
  [
    "snippets nest, and a bar outside them is text",
    "a|b (c|(d|)) e",
    { "keyword.control.choice": ["(", "|", "(", "|", ")", ")"], text: ["a|b ", " e"] },
  ],
  [
    "a bar in a case is text, even within snippets",
    "({a, select, other {b|c}}|d)",
    { "meta.case": ["b|c"], "keyword.control.choice.separator": ["|"] },
  ],
  [
    "a name may have umlauts and spaces around it",
    "{ einsatzstraße }, {select}",
    { variable: ["einsatzstraße", "select"], keyword: [] },
  ],
  [
    "escapes open nothing",
    String.raw`\( \{ \| \# \\(a) \n`,
    { "constant.character.escape": ["\\(", "\\{", "\\|", "\\#", "\\\\"], "meta.choice": ["a"] },
  ],
  [
    "a select has keys, and its cases are templates",
    "{rtw, select, ja {mit {name}} one {#} others {} other {ohne}}",
    {
      "keyword.control": ["select"],
      "entity.name.tag": ["ja", "one", "others"],
      "keyword.other.key": ["other"],
      variable: ["rtw", "name"],
    },
  ],
  [
    "a plural may span lines",
    "{n,\n plural,\n  =0 {keins}\n  one {eins}\n  other {# Stück}\n} #",
    {
      "keyword.control": ["plural"],
      "constant.numeric": ["=0"],
      "keyword.other.key": ["one", "other"],
      "variable.language": ["#"],
      text: [" #"],
    },
  ],
  [
    "the number reaches into what a plural holds",
    String.raw`{n, plural, other {(#|\#) {a#, select, b# {#} other {}}}}`,
    {
      "variable.language": ["#", "#"],
      "constant.character.escape": ["\\#"],
      "variable.other": ["n", "a#"],
      "entity.name.tag": ["b#"],
    },
  ],
  [
    "wrong types, keys and brackets are marked",
    "{a, plurals} {a, plural, two {} =x {}} {a, select, =1 {}} ) }",
    { invalid: ["plurals", "two", "=x", "=1", ")", "}"] },
  ],
  ["a blank line closes every bracket", "(a {n, plural, one {(b\n \t\nc|#", { text: [" \t", "c|#"] }],
  ["a line break closes none", "(a\n|b)", { "keyword.control.choice": ["(", "|", ")"] }],
];

for (const [name, source, expected] of CASES) {
  test(name, () => {
    for (const [scope, texts] of Object.entries(expected)) assert.deepEqual(pieces(source, scope), texts, scope);
    assert.ok(endsAtRoot(source));
  });
}

test("every variant of a shipped template ends at the root, with nothing marked as wrong", () => {
  const templates = shipped("rules/*.text");
  assert.ok(templates.length > 50);
  for (const { path, source } of templates) {
    for (const variant of source.split(/\n[ \t]*\n/)) assert.ok(endsAtRoot(variant), path);
    assert.deepEqual(pieces(source, "invalid"), [], path);
  }
});
