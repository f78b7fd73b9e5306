#!/usr/bin/env node
// Writes a folder that any static web server can serve, in which players build and play by a project's rules.

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { loadedOf } from "../src/loading.js";
import { Project, RuleError, shippedSets } from "../src/node.js";

/** @import { Bundle, EncodedFiles } from "./bundle.js" */

const USAGE = `usage: rulekeeper-page PROJECT FOLDER

Writes a page for players into FOLDER. PROJECT is a project's folder, or one of
${shippedSets().join(", ")}.`;

/** The folder that has the package's own files. */
const ENGINE = "rulekeeper";

/**
 * Loading it first means that no page is written for rules that have errors.
 * @param {string} source
 * @returns {Bundle}
 */
function bundleOf(source) {
  if (!existsSync(source) && shippedSets().includes(source)) return { name: source, shipped: source };
  /** @type {Record<string, EncodedFiles>} */
  const folders = {};
  for (const [address, layer] of loadedOf(Project.load(source)).layers) {
    const files = "files" in layer ? [...layer.files].filter(([path]) => !path.startsWith("scenarios/")) : [];
    folders[address] = Object.fromEntries(files.map(([path, bytes]) => [path, Buffer.from(bytes).toString("base64")]));
  }
  return { name: basename(resolve(source)), folders };
}

/** The workbench's page, with addresses that work in any folder of a site. */
function indexPage() {
  return readFileSync(new URL("../web/index.html", import.meta.url), "utf8")
    .replace('src="/main.js"', `src="${ENGINE}/page/main.js"`)
    .replaceAll('href="/', `href="${ENGINE}/web/`)
    .replace(
      '<div id="shell">',
      '<p id="status" role="status">Loading the rules… This needs a web server, and does not work from a file.</p>\n    $&',
    );
}

/**
 * @param {Bundle} bundle
 * @param {string} folder
 */
function write(bundle, folder) {
  mkdirSync(folder, { recursive: true });
  rmSync(join(folder, ENGINE), { recursive: true, force: true });
  for (const part of ["page", "src", "wasm", "web", "LICENSE-APACHE", "LICENSE-MIT"]) {
    cpSync(new URL(`../${part}`, import.meta.url), join(folder, ENGINE, part), { recursive: true });
  }
  writeFileSync(join(folder, "project.json"), JSON.stringify(bundle));
  writeFileSync(join(folder, "index.html"), indexPage());
}

/**
 * Only an earlier page is replaced.
 * @param {string} folder
 */
function wouldOverwrite(folder) {
  if (
    !existsSync(folder) ||
    (existsSync(join(folder, ENGINE, "page/publish.js")) && existsSync(join(folder, "project.json")))
  )
    return false;
  return readdirSync(folder).some((name) => [ENGINE, "project.json", "index.html"].includes(name));
}

/**
 * @param {string[]} words
 * @returns {number} The exit status: 1 for a project with errors, and 2 if it could not run.
 */
function main(words) {
  const [source, folder] = words;
  if (words.includes("--help") || words.includes("-h")) {
    console.log(USAGE);
    return 0;
  }
  try {
    if (source === undefined || folder === undefined || words.length > 2) throw new Error(USAGE);
    if (wouldOverwrite(folder)) throw new Error(`\`${folder}\` has files that the page would replace`);
    write(bundleOf(source), folder);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    return error instanceof RuleError ? 1 : 2;
  }
  console.log(`wrote ${join(folder, "index.html")}`);
  return 0;
}

process.exitCode = main(process.argv.slice(2));
