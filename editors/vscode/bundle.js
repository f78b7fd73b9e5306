// Makes what `vsce` packs: one script, and the licences of all that went into it.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/extension.js"],
  outfile: "dist/extension.cjs",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
);
const notices = [...packages].sort().map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!licence) throw new Error(`${folder} has no licence file`);
  return `This extension contains ${folder.split("node_modules/").at(-1)}:\n\n${readFileSync(join(folder, licence), "utf8")}`;
});
const own = ["MIT", "APACHE"].map((name) => readFileSync(`../../LICENSE-${name}`, "utf8"));
const choice = "Rulekeeper is under either of the next two licences, at your option.\n";
writeFileSync("LICENSE.txt", [choice, ...own, ...notices].join(`\n${"-".repeat(80)}\n\n`));
