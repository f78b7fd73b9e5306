import { h } from "../core/dom.js";
import { project } from "../core/project.js";
import { counted } from "../core/words.js";
import { diagnosticList } from "../parts/diagnostics.js";
import { pageHead } from "../parts/page.js";

/** @import { Page } from "../core/routes.js" */

/** @returns {Page} */
export function problemsPage() {
  return {
    title: () => "Problems",
    refresh() {},
    view() {
      const all = project.value?.diagnostics ?? [];
      const errors = all.filter(({ severity }) => severity === "error");
      const warnings = all.filter(({ severity }) => severity !== "error");
      return h(
        "div.narrow",
        {},
        pageHead(
          "Problems",
          h("span", { role: "status" }, `${counted(errors.length, "error")}, ${counted(warnings.length, "warning")}`),
        ),
        diagnosticList([...errors, ...warnings]) ||
          h("div.card", {}, h("p.verdict.good", {}, "The project’s files have no errors or warnings.")),
      );
    },
  };
}
