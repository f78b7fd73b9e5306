import assert from "node:assert/strict";
import { test } from "node:test";
import { shipped, tokenizer } from "./tokens.js";

const { pieces, endsAtRoot } = await tokenizer("rhai");

/** @type {[string, string, Record<string, string[]>][]} */
const CASES = [
  [
    "an interpolation holds code",
    "`a ${self.hp + 1} b`",
    { string: ["a ", " b"], "variable.other.property": ["hp"], "constant.numeric": ["1"] },
  ],
  [
    "an interpolation ends at its own brace",
    '`${if x { #{ k: "}" }.k } else { `in ${y}` }} out`; z',
    { string: ["}", "in ", " out"], "keyword.control": ["if", "else"], "variable.other": ["x", "k", "k", "y", "z"] },
  ],
  [
    "a backtick text spans lines, and its backslashes are plain",
    "`a\\n\n// b` c",
    { string: ["a\\n", "// b"], constant: [], comment: [], variable: ["c"] },
  ],
  [
    "a backtick text has two escapes",
    "`a``b \\${c}` + ``",
    { "constant.character.escape": ["``", "\\$"], variable: [], keyword: ["+"] },
  ],
  [
    "a quoted text has escapes",
    String.raw`"\n\x41\u00e4\U0001F3B2\"""\\" a`,
    { "constant.character.escape": ["\\n", "\\x41", "\\u00e4", "\\U0001F3B2", '\\"', '""', "\\\\"], variable: ["a"] },
  ],
  ["an unknown escape is marked", String.raw`"\q \u12"`, { invalid: ["\\q", "\\u"] }],
  ["a quoted text does not interpolate", '"${a}" + ""', { string: ["${a}"], keyword: ["+"] }],
  ["a backslash continues a quoted text", '"a\\\n  b" c', { string: ["a", "  b"], variable: ["c"] }],
  ["a missing quote spoils one line", '"a\nlet b', { string: ["a"], storage: ["let"] }],
  [
    "a raw text ends at as many hashes as began it",
    '##"a"#\n\\q"## b',
    { string: ['a"#', "\\q"], invalid: [], variable: ["b"] },
  ],
  ["a character may be a quote", String.raw`'"' + '\'' + a`, { "constant.character.escape": ["\\'"], variable: ["a"] }],
  ["block comments nest", "/* a /* b\n*/ c */ d /**/ e", { variable: ["d", "e"] }],
  [
    "three slashes document, and four do not",
    "/// a\n//// b\n//! c\n// d",
    { "comment.line.documentation": ["/// a", "//! c"], "comment.line.double-slash": ["//// b", "// d"] },
  ],
  ["two stars document", "/** a */ /*** b */", { "comment.block.documentation": ["/**", " a ", "*/"] }],
  [
    "a range is neither a fraction nor a field",
    "1..5; 0..=n; a..b",
    {
      "constant.numeric": ["1", "5", "0"],
      "keyword.operator.range": ["..", "..=", ".."],
      "variable.other.property": [],
    },
  ],
  [
    "numbers have many forms",
    "1_000 0xFF 0b10 0o17 1.5e-3 d6 2.max(3)",
    { "constant.numeric": ["1_000", "0xFF", "0b10", "0o17", "1.5e-3", "2", "3"] },
  ],
  [
    "fields and actions may be named like keywords",
    "fn switch(self) { self.loop?.in + #{ until: 1 } }",
    { "entity.name.function": ["switch"], "variable.other.property": ["loop", "in", "until"], "keyword.control": [] },
  ],
  [
    "a keyword within a name is none",
    "let größe_if = äin + format(x)",
    { "variable.other": ["größe_if", "äin", "x"], "keyword.control": [] },
  ],
  [
    "a module has functions and constants",
    'import "t" as t; #{ a: t::bonus(t::HIGHEST) }',
    {
      "entity.name.namespace": ["t", "t", "t"],
      "entity.name.function": ["bonus"],
      "variable.other.constant": ["HIGHEST"],
    },
  ],
];

for (const [name, source, expected] of CASES) {
  test(name, () => {
    for (const [scope, texts] of Object.entries(expected)) assert.deepEqual(pieces(source, scope), texts, scope);
    assert.ok(endsAtRoot(source));
  });
}

test("what is left open does not end at the root", () => {
  for (const source of ["/* /* */", "`a", "`${", "fn a() {", '#"a"']) assert.ok(!endsAtRoot(source), source);
});

test("every shipped script ends at the root, with nothing marked as wrong", () => {
  const scripts = shipped("*.rhai");
  assert.ok(scripts.length > 50);
  for (const { path, source } of scripts) {
    assert.ok(endsAtRoot(source), path);
    assert.deepEqual(pieces(source, "invalid"), [], path);
  }
});
