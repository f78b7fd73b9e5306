// Starts the workbench, and opens the page that the address names.

import { backend } from "./core/backend.js";
import { mount, patch } from "./core/dom.js";
import { keepingFocus } from "./core/focus.js";
import { pageTag } from "./core/language.js";
import { ignoreRepeatedGestures } from "./core/once.js";
import { phrase } from "./core/phrases.js";
import { hasOnlyAGame, project } from "./core/project.js";
import { drawWith, redraw } from "./core/redraw.js";
import { currentRoute, href } from "./core/routes.js";
import { watch, watchWorld } from "./core/watch.js";
import { createPage } from "./pages/create.js";
import { editPage } from "./pages/edit.js";
import { encounterPage } from "./pages/encounter.js";
import { gamePage } from "./pages/game.js";
import { homePage } from "./pages/home.js";
import { oddsPage } from "./pages/odds.js";
import { problemsPage } from "./pages/problems.js";
import { scenariosPage } from "./pages/scenarios.js";
import { sheetPage } from "./pages/sheet.js";
import { sourcePage } from "./pages/source.js";
import { textPage } from "./pages/text.js";
import { closeDialog, drawDialog } from "./parts/dialog.js";
import { noticeForNewPage } from "./parts/notice.js";
import { pageHead } from "./parts/page.js";
import { shellView } from "./shell.js";
import { closePrompt, drawPrompt } from "./steps/prompt.js";

/** @import { Page } from "./core/routes.js" */

/** @type {Map<string, (query: URLSearchParams) => Page>} */
const PAGES = new Map(
  Object.entries({
    "": homePage,
    new: createPage,
    edit: editPage,
    sheet: sheetPage,
    encounter: encounterPage,
    source: sourcePage,
    ...(backend.isForAuthors && {
      text: textPage,
      odds: oddsPage,
      scenarios: scenariosPage,
      problems: problemsPage,
      game: gamePage,
    }),
  }),
);

/** @returns {Page} */
function missingPage() {
  return {
    title: () => phrase("No such page"),
    refresh() {},
    view: () => pageHead(phrase("No such page"), phrase("Choose one above.")),
  };
}

let visits = 0;

function visit() {
  const { page: name, query } = currentRoute();
  visits += 1;
  return { name, page: (PAGES.get(name) ?? missingPage)(query) };
}

let current = visit();

function refresh() {
  current.page.refresh();
}

drawWith(() =>
  keepingFocus(() => {
    patch(mount("shell"), shellView(current.name, visits, current.page, refresh));
    drawDialog();
    drawPrompt();
    document.documentElement.lang = pageTag();
    document.title = `${current.page.title()} · Rulekeeper`;
  }),
);

window.addEventListener("hashchange", () => {
  current = visit();
  closePrompt();
  closeDialog();
  noticeForNewPage();
  window.scrollTo(0, 0);
  document.querySelector("main")?.focus({ preventScroll: true });
  refresh();
});

ignoreRepeatedGestures();
redraw();
await project.load();
// Whoever starts the server with a game has come to see that.
if (project.value?.hasGame && current.name === "" && (location.hash === "" || hasOnlyAGame())) {
  history.replaceState(null, "", href("game"));
  current = visit();
}
refresh();
void watch(refresh);
void watchWorld(() => current.page);
