// What the tests share. They import the package by its name, so they run both here and where it is installed.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Project, RuleError } from "rulekeeper";

export const REPOSITORY = process.env.REPOSITORY ?? fileURLToPath(new URL("../../..", import.meta.url));
export const PACKAGE = dirname(fileURLToPath(import.meta.resolve("rulekeeper/package.json")));
/** A small game that has every feature of play. */
export const ARENA = join(REPOSITORY, "tests/fixtures/arena");

export const ODA = { name: "Oda", might: 3, wit: 2, grace: 5 };

export function keeper(seed = 42) {
  const world = Project.shipped("keeper").newWorld({ seed });
  return { world, oda: world.create("keeper", ODA) };
}

/** The files of a framework `toy`, which has an input `n`, these rules, and an action `go` if they define it. */
export function toySources(rules, more = {}) {
  const framework = {
    id: "toy",
    name: "Toy",
    elementType: "item",
    constructor: "rules/toy.rhai",
    inputs: { n: { label: "N", defaultValue: 1 } },
    actions: rules.includes("fn go(") ? { go: {} } : {},
    ...more,
  };
  return { "frameworks/toy.json": JSON.stringify(framework), "rules/toy.rhai": rules };
}

export function toy(rules, options = {}) {
  const world = Project.fromSources(toySources(rules), options).newWorld({ seed: 1 });
  return { world, it: world.create("toy") };
}

/** Gives what some work throws. */
export function thrownBy(work, kind = RuleError) {
  try {
    work();
  } catch (error) {
    assert(error instanceof kind, error.stack);
    return error;
  }
  assert.fail("nothing was thrown");
}

export function folderWith(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "rulekeeper-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}

export const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, contents]) => [`${folder}/${path}`, contents]));
