import { h } from "../core/dom.js";
import { runScenarios } from "../core/last-run.js";
import { project } from "../core/project.js";
import { redraw } from "../core/redraw.js";
import { Remote } from "../core/remote.js";
import { amendAddress } from "../core/routes.js";
import { counted } from "../core/words.js";
import { checkbox, textControl } from "../forms/controls.js";
import { diagnosticList, layerTag, sourceLink } from "../parts/diagnostics.js";
import { bar, card, loadState, pageHead } from "../parts/page.js";

/** @import { Page } from "../core/routes.js" */
/** @import { DiagnosticView, OutcomeView, TestView } from "../types.js" */

/** So few results need no folding. */
const FEW = 12;

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function scenariosPage(query) {
  let typed = query.get("filter") ?? "";
  let filter = typed;
  let withUsed = query.get("withUsed") === "true";
  const run = new Remote(() => runScenarios(filter, withUsed));

  function refresh() {
    void run.load();
    redraw();
  }

  function submit() {
    filter = typed.trim();
    amendAddress({ filter: filter || null });
    refresh();
  }

  /** @param {boolean} checked */
  function includeUsed(checked) {
    withUsed = checked;
    amendAddress({ withUsed: checked ? "true" : null });
    refresh();
  }

  return {
    title: () => "Scenarios",
    refresh,
    view: () =>
      h(
        "div.narrow",
        {},
        pageHead("Scenarios", "They run again whenever a file changes."),
        h(
          "div.card",
          {},
          h(
            "form.inline-form",
            { onSubmit: submit },
            textControl({ id: "filter", label: "Only those whose id or file has" }, typed, (text) => (typed = text)),
            h("button.primary", {}, "Run"),
          ),
          Boolean(project.value?.layers.length) &&
            checkbox("Include the scenarios of the layers beneath", withUsed, includeUsed),
          h(
            "div",
            { role: "status" },
            run.isLoading ? h("p.verdict", {}, "Running…") : !run.failure && run.value && verdict(run.value),
          ),
        ),
        run.failure ? loadState(run) : run.value && results(run.value),
      ),
  };
}

/** @param {TestView} run */
function verdict({ success, passed, failed, scenarios, diagnostics }) {
  const errors = outsideOf(scenarios, diagnostics).filter(({ severity }) => severity === "error").length;
  const notRun = errors > 0 && `${counted(errors, "error")} kept scenarios from running`;
  if (passed + failed === 0) return h("p.verdict", { class: notRun ? "error" : "warning" }, "No scenario ran.");
  return h(
    "p.verdict",
    { class: success ? "good" : "error" },
    `${passed} passed, ${failed} failed`,
    notRun && `, and ${notRun}`,
    bar(passed / (passed + failed + errors), success ? "good" : "good on-error"),
  );
}

/** @param {TestView} run */
function results({ scenarios, diagnostics }) {
  const passed = scenarios.filter(({ status }) => status === "passed");
  const files = new Map(passed.map((scenario) => [fileKey(scenario), scenario]));
  return [
    diagnosticList(outsideOf(scenarios, diagnostics)),
    scenarios
      .filter(({ status }) => status !== "passed")
      .map((scenario) =>
        h(
          "section.card",
          { key: JSON.stringify([scenario.layer, scenario.id]), "aria-label": scenario.id },
          h("div.scenario", {}, h("h2.verdict.error", {}, scenario.id), sourceLink(scenario)),
          diagnosticList(scenario.failures),
        ),
      ),
    passed.length > 0 &&
      card(
        "Passed",
        h(
          "div",
          {},
          [...files].map(([key, file]) =>
            fileGroup(
              file,
              passed.filter((scenario) => fileKey(scenario) === key),
              passed.length <= FEW,
            ),
          ),
        ),
      ),
  ];
}

/**
 * A run's diagnostics without the failures that they repeat, which are shown under their scenarios.
 * @param {OutcomeView[]} scenarios
 * @param {DiagnosticView[]} diagnostics
 */
function outsideOf(scenarios, diagnostics) {
  const failures = new Set(scenarios.flatMap((scenario) => scenario.failures).map(identity));
  return diagnostics.filter((diagnostic) => !failures.has(identity(diagnostic)));
}

/** @param {DiagnosticView} diagnostic */
function identity({ layer, file, line, column, message }) {
  return [layer, file, line, column, message].join();
}

/** @typedef {{layer?: string | null, file: string}} LayerFile */

/** @param {LayerFile} place */
function fileKey({ layer, file }) {
  return JSON.stringify([layer, file]);
}

/**
 * @param {LayerFile} place
 * @param {OutcomeView[]} scenarios
 * @param {boolean} open
 */
function fileGroup(place, scenarios, open) {
  return h(
    "details.scenario-file",
    { key: fileKey(place), open },
    h(
      "summary",
      {},
      layerTag(place.layer),
      h("code", {}, place.file),
      h("span.note", {}, counted(scenarios.length, "scenario")),
    ),
    h(
      "ul",
      {},
      scenarios.map((scenario) =>
        h("li.scenario", {}, h("span.verdict.good", {}, scenario.id), sourceLink(scenario, { short: true })),
      ),
    ),
  );
}
