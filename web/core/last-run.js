// The latest scenario run of this tab, whose failures the source view marks too.

import { api } from "./api.js";
import { project } from "./project.js";

/** @import { TestView } from "../types.js" */

const FILTER_KEY = "last-run-filter";
const WITH_USED_KEY = "last-run-with-used";

/** @type {{revision: number | undefined, filter: string, withUsed: boolean, run: TestView} | null} */
let last = null;

/**
 * @param {string} filter
 * @param {boolean} withUsed Whether the scenarios of the layers beneath run too.
 */
export async function runScenarios(filter, withUsed) {
  const revision = project.value?.revision;
  const run = await api.test(filter, withUsed);
  last = { revision, filter, withUsed, run };
  sessionStorage.setItem(FILTER_KEY, filter);
  sessionStorage.setItem(WITH_USED_KEY, String(withUsed));
  return run;
}

/**
 * The failures that may lie in a file, as they are now. After a change or a reload, that takes another run.
 * @param {string} path
 * @param {string | null} layer
 */
export async function currentFailures(path, layer) {
  const isScenario = path.startsWith("scenarios/");
  const needsUsed = isScenario && layer !== null;
  const filter = sessionStorage.getItem(FILTER_KEY);
  let run;
  if (last && last.revision === project.value?.revision && last.filter === "" && (last.withUsed || !needsUsed))
    run = last.run;
  else if (isScenario) run = await api.test(path, needsUsed);
  else if (filter !== null) run = await runScenarios(filter, sessionStorage.getItem(WITH_USED_KEY) === "true");
  return run?.scenarios.flatMap((scenario) => scenario.failures) ?? [];
}
