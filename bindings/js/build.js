// Builds all of the package that is not in git: the module, the workbench's pages, and the types.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";

/**
 * Its output goes to the standard error, since `npm pack` prints the package's name.
 * @param {string} program
 * @param {string[]} words
 */
function run(program, ...words) {
  execFileSync(program, words, { stdio: ["ignore", 2, 2] });
}

function buildModule() {
  const target = process.env.CARGO_TARGET_DIR ?? "target";
  // The messages of panics name their source files, which must not give away whose machine this is.
  const home = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const remaps = [`${home}=cargo`, `${fileURLToPath(new URL("../..", import.meta.url))}=rulekeeper/`];
  const flags = `target.${TARGET}.rustflags=${JSON.stringify(remaps.map((remap) => `--remap-path-prefix=${remap}`))}`;
  run("cargo", "build", "--locked", "--release", "--target", TARGET, "--config", flags);
  run("cargo", "run", "--locked", "--package", "glue", join(target, TARGET, "release/rulekeeper_js.wasm"), "wasm");
}

function buildTypes() {
  run(process.execPath, "node_modules/typescript/bin/tsc", "--project", "tsconfig.types.json");
  // The workbench reads every number as a float, and the package does not.
  const views = "types/web/types.d.ts";
  writeFileSync(views, readFileSync(views, "utf8").replace(/(?<=^export type Value = )/m, "bigint | "));
  // Only the module's classes are named in the types. The rest would need the DOM's types, which Node's users lack.
  const classes = readFileSync("wasm/rulekeeper.d.ts", "utf8").match(/^export class .*?^}$/gms) ?? [];
  mkdirSync("types/wasm");
  writeFileSync("types/wasm/rulekeeper.d.ts", classes.join("\n").replace(/.*Symbol\.dispose.*\n/g, ""));
}

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
for (const made of ["types", "web"]) rmSync(made, { recursive: true, force: true });
buildModule();
for (const shared of ["web", "LICENSE-APACHE", "LICENSE-MIT"]) cpSync(`../../${shared}`, shared, { recursive: true });
buildTypes();
