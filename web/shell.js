// What stands around every page.

import { h } from "./core/dom.js";
import { focusOn } from "./core/focus.js";
import { hasOnlyAGame, isBroken, project } from "./core/project.js";
import { href } from "./core/routes.js";
import { server } from "./core/watch.js";
import { diagnosticList } from "./parts/diagnostics.js";
import { noticeView } from "./parts/notice.js";
import { button, loadState } from "./parts/page.js";

/** @import { View } from "./core/dom.js" */

const PLAY_PAGES = ["", "new", "edit", "sheet", "encounter"];
/** These mark the project's errors themselves. */
const ERROR_PAGES = ["problems", "source"];
const MOST_ERRORS_SHOWN = 3;

/**
 * @param {string} page
 * @param {number} visit A new number gives a page elements of its own.
 * @param {View} content
 */
export function shellView(page, visit, content) {
  return [
    button("Skip to the page", () => focusOn("main"), { class: "skip" }),
    h(
      "header.top",
      {},
      h(
        "div.top-inner",
        {},
        h(
          "a.brand",
          { href: href(hasOnlyAGame() ? "game" : "") },
          h("img", { src: "/icon.svg", alt: "", width: 24, height: 24 }),
          "Rulekeeper",
        ),
        navigation(page),
        h("span.project-name", {}, project.value?.name),
      ),
    ),
    h(
      "div.gone",
      { role: "alert" },
      server.isGone &&
        h(
          "p",
          {},
          h("strong", {}, "The server is gone. "),
          "Start ",
          h("code", {}, "rulekeeper serve"),
          " again, and this page goes on by itself.",
        ),
    ),
    h("div.broken", { role: "alert" }, isBroken() && !ERROR_PAGES.includes(page) && brokenProject()),
    h("main", { key: visit, tabindex: -1 }, project.value ? content : loadState(project)),
    noticeView(),
  ];
}

/** @param {string} page */
function navigation(page) {
  const diagnostics = project.value?.diagnostics ?? [];
  const tone = diagnostics.some(({ severity }) => severity === "error") ? "error" : "warning";
  const current = PLAY_PAGES.includes(page) ? "" : page;
  /** @type {(target: string, ...label: View[]) => View} */
  const link = (target, ...label) =>
    h("a", { href: href(target), "aria-current": target === current ? "page" : null }, label);
  return h(
    "nav",
    { "aria-label": "Main" },
    !hasOnlyAGame() && link("", "Play"),
    link("text", "Text"),
    link("odds", "Odds"),
    link("scenarios", "Scenarios"),
    project.value?.hasGame && link("game", "Game"),
    link("problems", "Problems", diagnostics.length > 0 && [" ", h("span.tag", { class: tone }, diagnostics.length)]),
  );
}

function brokenProject() {
  const errors = project.value?.diagnostics.filter(({ severity }) => severity === "error") ?? [];
  return h(
    "section.stack",
    {},
    h("p", {}, h("strong", {}, "The project does not load. "), "Mend the file and save it, and this page goes on."),
    diagnosticList(errors.slice(0, MOST_ERRORS_SHOWN)),
    errors.length > MOST_ERRORS_SHOWN && h("a", { href: href("problems") }, `All ${errors.length} errors`),
  );
}
