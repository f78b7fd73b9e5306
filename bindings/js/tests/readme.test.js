import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PACKAGE } from "./helpers.js";

const examples = [...readFileSync(join(PACKAGE, "README.md"), "utf8").matchAll(/^```js\n(.*?)^```$/gms)];

test("each example of the README prints what its comments say", () => {
  assert(examples.length > 0);
  for (const [, code] of examples) {
    const expected = Array.from(code.matchAll(/console\.log\(.*\); \/\/ (.*)/g), ([, line]) => `${line}\n`).join("");
    const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", code], {
      cwd: new URL(".", import.meta.url),
      env: { ...process.env, NO_COLOR: "1" },
      encoding: "utf8",
    });
    assert.equal(printed, expected);
  }
});
