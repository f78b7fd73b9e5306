import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { problemWith, resolveCommand } from "../src/command.js";

const folder = mkdtempSync(join(tmpdir(), "rulekeeper-"));
after(() => rmSync(folder, { recursive: true }));

/**
 * @param {string} name
 * @param {number} status
 * @param {number} mode
 */
function script(name, status, mode) {
  writeFileSync(join(folder, name), `#!/bin/sh\nexit ${status}\n`, { mode });
  return join(folder, name);
}

test("the setting is a name or a path", () => {
  assert.equal(resolveCommand(" ", "/game"), "rulekeeper");
  assert.equal(resolveCommand("keeper", "/game"), "keeper");
  assert.equal(resolveCommand("bin/keeper", "/game"), "/game/bin/keeper");
  assert.equal(resolveCommand("/bin/keeper", "/game"), "/bin/keeper");
  assert.equal(resolveCommand("~/keeper", "/game"), join(homedir(), "keeper"));
});

test("a command that cannot serve is explained", async () => {
  assert.match((await problemWith(join(folder, "absent"))) ?? "", /absent" was not found.*rulekeeper\.path/);
  assert.match((await problemWith(script("old", 2, 0o755))) ?? "", /has no language server/);
  assert.match((await problemWith(script("plain", 0, 0o644))) ?? "", /could not be run \(EACCES\)/);
  assert.equal(await problemWith(script("good", 0, 0o755)), undefined);
});
