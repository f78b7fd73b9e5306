// Reading a project's files from the disk, under Node.

import { closeSync, existsSync, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { requireText } from "./arguments.js";

/** @import { Finder } from "./loading.js" */

const MANIFEST = "rulekeeper.json";
const OWN_FOLDERS = ["frameworks", "rules", "catalogues", "layouts", "scenarios"];
/** Other programs keep folders of these names too, so only JSON is read there, and only so deep. */
const SHARED_FOLDERS = { plugins: /^plugins(\/[^/]+\.json)?$/i, locales: /^locales(\/[^/]+(\/[^/]+\.json)?)?$/i };
/** Hidden files, and the backups and locks of editors. */
const PASSED_OVER = /^[.~#]|~$/;
/** Of any other file, only the name and the start matter. */
const READ_IN_FULL = /\.(json|rhai|text|csv|tsv)$/i;
const START_BYTES = 1024;

class LinkOutside extends Error {}

/**
 * @param {string | {href: string}} folder
 * @returns {Finder}
 */
export function finderIn(folder) {
  const top = resolve(folder instanceof URL ? fileURLToPath(folder) : requireText(folder, "folder"));
  return (address, limits) => {
    const root = join(top, address);
    try {
      if (address !== "." && !existsSync(root))
        return { code: "layer.missing", message: `there is no folder \`${address}\`` };
      const files = readProject(realpathSync(root), Math.max(limits.jsonBytes, limits.scriptBytes));
      if (files.size > 0) return { files };
      return {
        code: address === "." ? "project.missing" : "layer.missing",
        message: `the folder \`${root}\` holds no project`,
      };
    } catch (error) {
      if (error instanceof LinkOutside) return { code: "file.outside", message: error.message };
      return { code: "file.io", message: `cannot read \`${root}\`: ${error instanceof Error ? error.message : error}` };
    }
  };
}

/**
 * @param {string} root Its real path.
 * @param {number} mostBytes
 */
function readProject(root, mostBytes) {
  /** @type {Map<string, Uint8Array>} */
  const files = new Map();

  /**
   * @param {string} path
   * @param {string[]} above The real paths of the folders that it lies in.
   * @param {RegExp} [wanted]
   */
  function visit(path, above, wanted) {
    if (wanted && !(wanted.test(path) && existsSync(join(root, path)))) return;
    const real = realpathSync(join(root, path));
    const status = statSync(real);
    if (wanted && !status.isDirectory() && !/\.json$/i.test(path)) return;
    if (!(real + sep).startsWith(join(root, sep))) {
      if (wanted && status.isDirectory()) return;
      throw new LinkOutside(`the link \`${path}\` leaves the project`);
    }
    if (status.isFile()) {
      // One byte more than the limit is enough for the engine to tell that a file is too large.
      files.set(path, readStart(real, Math.min(status.size, READ_IN_FULL.test(path) ? mostBytes + 1 : START_BYTES)));
    } else if (status.isDirectory() && !above.includes(real)) {
      for (const name of readdirSync(real).sort()) {
        if (!PASSED_OVER.test(name)) visit(`${path}/${name}`, [...above, real], wanted);
      }
    }
  }

  for (const name of [MANIFEST, ...OWN_FOLDERS]) {
    if (existsSync(join(root, name))) visit(name, []);
  }
  for (const [name, wanted] of Object.entries(SHARED_FOLDERS)) visit(name, [], wanted);
  return files;
}

/**
 * @param {string} path
 * @param {number} length
 */
function readStart(path, length) {
  const bytes = new Uint8Array(length);
  const file = openSync(path, "r");
  try {
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}
