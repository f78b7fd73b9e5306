// What stands around every page.

import { backend } from "./core/backend.js";
import { h } from "./core/dom.js";
import { focusOn } from "./core/focus.js";
import { inEnglish, phrase, phraseView } from "./core/phrases.js";
import { hasOnlyAGame, isBroken, project } from "./core/project.js";
import { href } from "./core/routes.js";
import { server } from "./core/watch.js";
import { diagnosticList } from "./parts/diagnostics.js";
import { languagePicker } from "./parts/language-picker.js";
import { noticeView } from "./parts/notice.js";
import { button, loadState } from "./parts/page.js";

/** @import { View } from "./core/dom.js" */
/** @import { Page } from "./core/routes.js" */

const ICON = new URL("icon.svg", import.meta.url).pathname;
const PLAY_PAGES = ["", "new", "edit", "sheet", "encounter"];
/** These stay in English, like the files and the diagnostics that they show. */
const AUTHORS_PAGES = ["text", "odds", "scenarios", "problems", "source", "game"];
/** These mark the project's errors themselves. */
const ERROR_PAGES = ["problems", "source"];
const MOST_ERRORS_SHOWN = 3;

/**
 * @param {string} page
 * @param {number} visit A new number gives a page elements of its own.
 * @param {Page} shown
 * @param {() => void} onLanguage Called once the project has come in another language.
 */
export function shellView(page, visit, shown, onLanguage) {
  const isAuthors = AUTHORS_PAGES.includes(page);
  const content = isAuthors ? inEnglish(() => shown.view()) : shown.view();
  return [
    button(phrase("Skip to the page"), () => focusOn("main"), { class: "skip" }),
    h(
      "header.top",
      {},
      h(
        "div.top-inner",
        {},
        h(
          "a.brand",
          { href: href(hasOnlyAGame() ? "game" : "") },
          h("img", { src: ICON, alt: "", width: 24, height: 24 }),
          "Rulekeeper",
        ),
        navigation(page),
        h("div.top-end", {}, h("span.project-name", {}, project.value?.name), languagePicker(onLanguage)),
      ),
    ),
    h(
      "div.gone",
      { role: "alert" },
      server.isGone &&
        h(
          "p",
          {},
          h("strong", {}, phrase("The server is gone.")),
          " ",
          phraseView("Start {command} again, and this page goes on by itself.", {
            command: h("code", {}, "rulekeeper serve"),
          }),
        ),
    ),
    h("div.broken", { role: "alert" }, isBroken() && !ERROR_PAGES.includes(page) && brokenProject()),
    h(
      "main",
      { key: visit, tabindex: -1, lang: isAuthors ? "en" : null },
      project.value ? content : loadState(project),
    ),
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
    { "aria-label": phrase("Main") },
    !hasOnlyAGame() && link("", phrase("Play")),
    backend.isForAuthors && [
      link("text", phrase("Text")),
      link("odds", phrase("Odds")),
      link("scenarios", phrase("Scenarios")),
      project.value?.hasGame && link("game", phrase("Game")),
      link(
        "problems",
        phrase("Problems"),
        diagnostics.length > 0 && [" ", h("span.tag", { class: tone }, diagnostics.length)],
      ),
    ],
  );
}

function brokenProject() {
  const errors = project.value?.diagnostics.filter(({ severity }) => severity === "error") ?? [];
  return h(
    "section.stack",
    {},
    h(
      "p",
      {},
      h("strong", {}, phrase("The project does not load.")),
      " ",
      phrase("Mend the file and save it, and this page goes on."),
    ),
    diagnosticList(errors.slice(0, MOST_ERRORS_SHOWN)),
    errors.length > MOST_ERRORS_SHOWN &&
      h("a", { href: href("problems") }, phrase("All {count} errors", { count: errors.length })),
  );
}
