import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { currentFailures } from "../core/last-run.js";
import { project } from "../core/project.js";
import { Remote } from "../core/remote.js";
import { diagnosticView, layerTag } from "../parts/diagnostics.js";
import { marked } from "../parts/marks.js";
import { button, loadState, pageHead } from "../parts/page.js";

/** @import { Page } from "../core/routes.js" */
/** @import { DiagnosticView } from "../types.js" */

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function sourcePage(query) {
  const path = query.get("path") ?? "";
  const target = Number(query.get("line"));
  const source = new Remote(() => api.source(path, query.get("layer")));
  // An address without a layer means the file that counts, and only the server knows whose that is.
  const layer = () => source.value?.layer ?? query.get("layer");
  const failures = new Remote(() => currentFailures(path, layer()));
  const name = path.split("/").at(-1) ?? path;

  return {
    title: () => name,
    async refresh() {
      const isFirst = source.value === null;
      await source.load();
      void failures.load();
      if (isFirst) document.querySelector(".source .is-target")?.scrollIntoView({ block: "center" });
    },
    view() {
      const lines = source.value?.text.replace(/\r?\n$/, "").split(/\r\n|\r|\n/) ?? [];
      const all = [...(project.value?.diagnostics ?? []), ...(failures.value ?? [])].filter(
        (found) => found.file === path && (found.layer ?? null) === layer(),
      );
      // An error at the end of a file may lie past its last line.
      const at = (/** @type {number} */ number) =>
        all.filter(({ line }) => Math.min(line ?? 1, lines.length) === number);
      return [
        pageHead(
          name,
          h("span", {}, layerTag(layer()), h("code", {}, path)),
          button("Back", () => history.back()),
        ),
        loadState(source),
        source.value &&
          source.failure?.status !== 404 &&
          h(
            "ol.source.card",
            { "aria-label": path },
            lines.map((text, index) => lineView(text, index + 1, at(index + 1), target)),
          ),
      ];
    },
  };
}

/**
 * @param {string} text
 * @param {number} number
 * @param {DiagnosticView[]} diagnostics
 * @param {number} target
 */
function lineView(text, number, diagnostics, target) {
  return h(
    "li",
    { class: number === target && "is-target", "aria-current": number === target ? "location" : null },
    h("span.line-number", { "aria-hidden": true }, number),
    h(
      "div",
      {},
      h(
        "code.line",
        {},
        marked(
          text,
          diagnostics.filter(({ line }) => line === number),
        ),
      ),
      diagnostics.map((diagnostic) => diagnosticView(diagnostic, { inPlace: true })),
    ),
  );
}
