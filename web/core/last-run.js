// The failures of the latest scenario run, which the source view marks too.

import { project } from "./project.js";

/** @import { DiagnosticView, TestView } from "../types.js" */

/** @type {{revision: number | undefined, failures: DiagnosticView[]} | null} */
let last = null;

/**
 * @param {TestView} run
 * @param {number | undefined} revision The project's, when the run began.
 */
export function rememberRun(run, revision) {
  last = { revision, failures: run.scenarios.flatMap((scenario) => scenario.failures) };
}

/** None once a file has changed, as their lines may have moved. */
export function currentFailures() {
  return last && last.revision === project.value?.revision ? last.failures : [];
}
