import { api } from "../core/api.js";
import { backend } from "../core/backend.js";
import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { frameworkOf, frameworks, isBroken, project } from "../core/project.js";
import { Remote } from "../core/remote.js";
import { href } from "../core/routes.js";
import { diagnosticList } from "../parts/diagnostics.js";
import { frameworkPicker } from "../parts/framework-picker.js";
import { card, empty, loadState, pageHead } from "../parts/page.js";

/** @import { Page } from "../core/routes.js" */
/** @import { ProjectAnswer, ListedWorld } from "../types.js" */

/** @returns {Page} */
export function homePage() {
  const worlds = new Remote(api.worlds);
  return {
    title: () => phrase("Play"),
    refresh: () => worlds.load(),
    view: () =>
      project.value && [
        pageHead(project.value.name, phrase("Create something, play it, and ask any number why.")),
        h(
          "div.split",
          {},
          card(
            phrase("Saved worlds"),
            loadState(worlds),
            worlds.value?.worlds.length === 0 && empty(phrase("Nothing is saved yet. What you create appears here.")),
            h("ul.worlds", {}, worlds.value?.worlds.map(worldItem)),
          ),
          h(
            "div.stack",
            {},
            card(phrase("Create"), frameworkPicker(null)),
            backend.isForAuthors && statusCard(project.value),
          ),
        ),
      ],
  };
}

/** @param {ListedWorld} world */
function worldItem({ name, elements, diagnostics }) {
  const canFight = elements.some(({ framework }) => frameworkOf(framework)?.combat);
  const isEmpty = elements.length === 0 && diagnostics.length === 0;
  return h(
    "li",
    { key: name },
    h(
      "div.world-head",
      {},
      h("h3", {}, name),
      canFight &&
        h(
          "a",
          { href: href("encounter", { world: name }), "aria-label": phrase("Encounter in {world}", { world: name }) },
          phrase("Encounter"),
        ),
      (elements.length > 0 || isEmpty) &&
        h(
          "a",
          { href: href("new", { world: name }), "aria-label": phrase("Add to {name}", { name }) },
          phrase("+ Add"),
        ),
    ),
    h(
      "div.offers",
      {},
      elements.map((element) =>
        h(
          "a.offer",
          { href: href("sheet", { world: name, element: element.id }) },
          h("strong", {}, element.name),
          h("span.note", {}, frameworkOf(element.framework)?.name ?? element.framework),
        ),
      ),
    ),
    // Its page can still bring back what was undone.
    isEmpty && h("a", { href: href("sheet", { world: name }) }, phrase("This world has no element.")),
    !isBroken() && diagnosticList(diagnostics ?? []),
  );
}

/** @param {ProjectAnswer} status */
function statusCard({ loads, diagnostics, templates }) {
  const presets = frameworks().reduce((sum, framework) => sum + framework.presets, 0);
  const tone = diagnostics.some(({ severity }) => severity === "error") ? "error" : "warning";
  return card(
    phrase("Project"),
    diagnostics.length === 0
      ? h("p.verdict.good", {}, phrase("No errors or warnings"))
      : h(
          "p.verdict",
          { class: tone },
          h(
            "a",
            { href: href("problems") },
            diagnostics.length === 1 ? phrase("1 problem") : phrase("{count} problems", { count: diagnostics.length }),
          ),
        ),
    loads &&
      h(
        "p.note",
        {},
        [
          frameworks().length === 1
            ? phrase("1 framework")
            : phrase("{count} frameworks", { count: frameworks().length }),
          presets === 1 ? phrase("1 preset") : phrase("{count} presets", { count: presets }),
          templates.length === 1 ? phrase("1 template") : phrase("{count} templates", { count: templates.length }),
        ].join(" · "),
      ),
    h("p.note", {}, phrase("Save a file in your editor, and every page follows.")),
  );
}
