// The German file is also the list of phrases that `rulekeeper locale` gives to translators, so it must be exact.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const table = (name) => JSON.parse(read(`src/engine/language/de/${name}.json`));
const gapsOf = (text) => [...new Set(text.match(/(?<=\{)\w+(?=\})/g))].sort();

function scriptsIn(folder) {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return scriptsIn(path);
    return path.endsWith(".js") ? [path] : [];
  });
}

/** Each call's English, and the gaps that it fills if it writes them out. */
function callsIn(path) {
  const calls = [];
  const visit = (node) => {
    if (ts.isCallExpression(node) && ["phrase", "phraseView"].includes(node.expression.getText())) {
      const [english, gaps] = node.arguments;
      assert(ts.isStringLiteral(english), `${path}: ${node.getText()} must write its English out`);
      const filled = gaps ? gaps.properties?.map(({ name }) => name.getText()).sort() : [];
      calls.push({ path, english: english.text, filled });
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, read(path), ts.ScriptTarget.Latest, true));
  return calls;
}

const calls = scriptsIn("web").flatMap(callsIn);
const german = table("workbench");

test("the German file has every phrase of the pages, and no other", () => {
  const used = new Set(calls.map(({ english }) => english));
  const missing = [...used].filter((english) => !Object.hasOwn(german, english));
  const unused = Object.keys(german).filter((english) => !used.has(english));
  assert.deepEqual({ missing, unused }, { missing: [], unused: [] });
});

test("a call and a translation have the gaps of their phrase", () => {
  for (const { path, english, filled } of calls) {
    if (filled) assert.deepEqual(filled, gapsOf(english), `${path}: ${english}`);
  }
  for (const [english, text] of Object.entries(german)) assert.deepEqual(gapsOf(text), gapsOf(english), english);
});

test("a phrase that the terminal or the engine has too reads the same there", () => {
  for (const other of [table("terminal"), ...Object.values(table("engine"))]) {
    for (const [english, text] of Object.entries(other)) {
      if (Object.hasOwn(german, english)) assert.equal(german[english], text);
    }
  }
});
