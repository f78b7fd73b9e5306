// The latest scenario run of this tab, whose failures the source view marks too.

import { api } from "./api.js";
import { project } from "./project.js";

/** @import { TestView } from "../types.js" */

const FILTER_KEY = "last-run-filter";

/** @type {{revision: number | undefined, filter: string, run: TestView} | null} */
let last = null;

/** @param {string} filter */
export async function runScenarios(filter) {
  const revision = project.value?.revision;
  const run = await api.test(filter);
  last = { revision, filter, run };
  sessionStorage.setItem(FILTER_KEY, filter);
  return run;
}

/**
 * The failures that may lie in a file, as they are now. After a change or a reload, that takes another run.
 * @param {string} path
 */
export async function currentFailures(path) {
  const filter = sessionStorage.getItem(FILTER_KEY);
  let run;
  if (last && last.revision === project.value?.revision && last.filter === "") run = last.run;
  else if (path.startsWith("scenarios/")) run = await api.test(path);
  else if (filter !== null) run = await runScenarios(filter);
  return run?.scenarios.flatMap((scenario) => scenario.failures) ?? [];
}
