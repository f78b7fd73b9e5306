// Which files belong to a rule project.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const JSON_FOLDERS = ["frameworks", "layouts", "scenarios", "catalogues", "locales"];
const MARKERS = ["rulekeeper.json", "qvs.json", "frameworks", "scenarios"];

/** The files that the server is told about. It decides by itself whether they are in a project. */
export const PATTERNS = [
  "**/*.rhai",
  "**/rules/**/*.text",
  `**/{${JSON_FOLDERS.join(",")}}/**/*.json`,
  "**/catalogues/**/*.{csv,tsv}",
  "**/plugins/*.plugin.json",
  "**/{rulekeeper,qvs}.json",
];

/**
 * Other programs have folders such as `locales` too, so the folder must stand beside a mark of a project.
 * @param {string} path The absolute path of a JSON file.
 */
export function isProjectJson(path) {
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    const root = dirname(folder);
    if (JSON_FOLDERS.includes(basename(folder)) && MARKERS.some((name) => existsSync(join(root, name)))) return true;
  }
  return false;
}
