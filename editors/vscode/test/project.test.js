import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { isProjectJson } from "../src/project.js";

test("only a rule project's own JSON may have comments", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "rulekeeper-"));
  context.after(() => rmSync(folder, { recursive: true }));
  for (const path of ["game/frameworks", "site/locales"]) mkdirSync(join(folder, path), { recursive: true });

  assert.ok(isProjectJson(join(folder, "game/frameworks/keeper/charm.json")));
  assert.ok(isProjectJson(join(folder, "game/locales/de.json")));
  assert.ok(!isProjectJson(join(folder, "game/saves/ansa.json")));
  assert.ok(!isProjectJson(join(folder, "site/locales/de.json")));
});
