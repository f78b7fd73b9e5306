// Measures a read and an action from JavaScript and from Rust, in turns: `npm run build && npm run bench`.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { Project } from "../src/node.js";
import { memoryBytes } from "../wasm/rulekeeper.js";

/** @import { Element } from "../src/index.js" */

const ROUNDS = 7;
/** @type {{work: string, calls: number, call: (element: Element) => unknown}[]} */
const CASES = [
  { work: "read", calls: 1_000_000, call: (element) => element.get("guard") },
  { work: "act", calls: 20_000, call: (element) => element.act("hurt", { amount: 1 }) },
];

/**
 * The CPU time of one call in nanoseconds, as `rust/src/main.rs` measures it.
 * @param {Project} project
 * @param {(typeof CASES)[number]} which
 */
function inJavaScript(project, { calls, call }) {
  const world = project.newWorld({ seed: 1 });
  const oda = world.create("keeper", { name: "Oda", might: 4, wit: 3, grace: 3 });
  const start = process.cpuUsage();
  for (let done = 0; done < calls; done += 1) call(oda);
  const { user, system } = process.cpuUsage(start);
  world.free();
  return ((user + system) * 1000) / calls;
}

/** @param {number[]} numbers */
const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1] ?? NaN;
/** @param {Uint8Array} bytes */
const megabytes = (bytes) => `${(bytes.length / 1e6).toFixed(2)} MB`;

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
execFileSync("cargo", ["build", "--locked", "--package", "bench", "--profile", "native"], { stdio: "inherit" });
const rust = join(process.env.CARGO_TARGET_DIR ?? "target", "native/bench");

Project.shipped("srd5");
console.log(`memory with srd5: ${(memoryBytes() / 2 ** 20).toFixed(0)} MiB`);
const wasm = readFileSync("wasm/rulekeeper_bg.wasm");
console.log(
  `module: ${megabytes(wasm)}, gzip ${megabytes(gzipSync(wasm, { level: 9 }))}, Brotli ${megabytes(brotliCompressSync(wasm))}`,
);

const project = Project.shipped("keeper");
for (const which of CASES) {
  const [ours, theirs] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let round = 0; round < ROUNDS; round += 1) {
    ours.push(inJavaScript(project, which));
    theirs.push(Number(execFileSync(rust, [which.work, String(which.calls)])));
  }
  const [javaScript, native] = [median(ours), median(theirs)];
  const ratio = (javaScript / native).toFixed(0);
  console.log(`${which.work}: JavaScript ${javaScript.toFixed(0)} ns, Rust ${native} ns, ${ratio} times`);
}
