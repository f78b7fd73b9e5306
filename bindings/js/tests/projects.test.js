import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Project, Refusal, shippedSets } from "rulekeeper";
import { ARENA, folderWith, ODA, PACKAGE, thrownBy, toySources, within } from "./helpers.js";

const ADD_ON = {
  "rulekeeper.json": '{ "name": "more", "uses": ["../base"] }',
  "frameworks/more.json": '{ "extends": "toy", "inputs": { "m": { "label": "M", "defaultValue": 5 } } }',
};

// Many scenarios expect what their seed rolls, so this also shows that 32 bits change no dice.
for (const name of shippedSets()) {
  test(`the scenarios of ${name} pass`, () => {
    const { scenarios, success } = Project.shipped(name).test();
    assert.deepEqual(
      scenarios.filter(({ failures }) => failures.length > 0),
      [],
    );
    assert(success);
  });
}

test("a folder's scenarios run, and can be filtered", () => {
  const project = Project.load(pathToFileURL(ARENA));
  const [all, some] = [project.test(), project.test({ filter: "questions" })];
  assert(all.success && some.success && some.passed < all.passed);
});

test("srd5 loads in under 64 MiB", () => {
  const url = (path) => JSON.stringify(pathToFileURL(join(PACKAGE, path)));
  const program = `
    import { Project } from ${url("src/node.js")};
    import { memoryBytes } from ${url("wasm/rulekeeper.js")};
    Project.shipped("srd5");
    console.log(memoryBytes());`;
  const bytes = Number(execFileSync(process.execPath, ["--input-type=module", "--eval", program]));
  assert(bytes > 0 && bytes < 64 * 2 ** 20, `${bytes} bytes`);
});

test("`require` gives the same package", () => {
  assert.equal(createRequire(import.meta.url)("rulekeeper").Project, Project);
});

test("a project that does not load has every finding", () => {
  const error = thrownBy(() => Project.fromSources({ "rules/a.rhai": "\nfn a() { 1 + }", "frameworks/b.json": "{" }));
  assert.deepEqual(
    error.diagnostics.map(({ file, line }) => [file, line]),
    [
      ["frameworks/b.json", 1],
      ["rules/a.rhai", 2],
    ],
  );
  assert.match(thrownBy(() => Project.shipped("keper")).message, /keeper/);
});

test("layers come from folders, from memory and from the shipped sets", (t) => {
  const base = toySources("");
  const folder = folderWith(t, { ...within("base", base), ...within("more", ADD_ON) });
  for (const project of [
    Project.load(join(folder, "more")),
    Project.fromSources(ADD_ON, { layers: { "../base": base } }),
  ]) {
    assert.deepEqual([project.layers, project.newWorld().create("toy").get("m")], [["base"], 5]);
  }
  assert.equal(thrownBy(() => Project.fromSources(ADD_ON)).code, "layer.missing");
  const over = (set) => Project.fromSources({ "rulekeeper.json": JSON.stringify({ name: "mine", uses: [set] }) });
  assert(over("keeper").test({ withUsed: true }).passed > 0);
  assert.equal(thrownBy(() => over("keper")).code, "layer.missing");
});

test("a folder is read without backups and the files of other programs, and no link leads out of it", (t) => {
  const strays = { "rules/.old.rhai": "{", "rules/toy.rhai~": "{", "locales/de/LC/app.json": "{", "plugins/a.js": "{" };
  const folder = folderWith(t, { ...within("game", { ...toySources(""), ...strays }), "secret.rhai": "" });
  const game = join(folder, "game");
  symlinkSync(join(game, "rules"), join(game, "rules/again"));
  assert.deepEqual(
    Project.load(game)
      .sources()
      .map(({ path }) => path)
      .sort(),
    Object.keys(toySources("")),
  );
  symlinkSync(join(folder, "secret.rhai"), join(game, "rules/secret.rhai"));
  assert.equal(thrownBy(() => Project.load(game)).code, "file.outside");
  assert.equal(thrownBy(() => Project.load(join(folder, "none"))).code, "file.io");
  assert.equal(thrownBy(() => Project.load(folder)).code, "project.missing");
});

test("views describe frameworks and catalogues", () => {
  const project = Project.shipped("d100");
  assert.deepEqual(
    project.view().frameworks.map(({ id }) => id),
    project.frameworks,
  );
  const [first] = project.catalogue("d100-skills").rows;
  assert.deepEqual(project.catalogue("d100-skills", first.skill).rows, [first]);
});

test("a language translates views and refusals", () => {
  const project = Project.shipped("keeper");
  const german = project.inLanguage("de");
  assert.deepEqual([project.languages, project.language, german.language], [["de"], null, "de"]);
  assert.equal(german.framework("keeper").inputs[1].label, "Höchste Lebenspunkte");
  assert.equal(german.phrases().Play, "Spielen");
  const oda = german.newWorld().create("keeper", ODA);
  oda.act("brace");
  assert.doesNotMatch(thrownBy(() => oda.act("brace"), Refusal).message, /braced/);
});
