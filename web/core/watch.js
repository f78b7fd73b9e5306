// Notices changed files and worlds, and a server that has gone or come back.

import { api } from "./api.js";
import { asFailure } from "./failure.js";
import { project } from "./project.js";
import { redraw } from "./redraw.js";

/** @import { Page } from "./routes.js" */

const PAUSE_MS = 700;

const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MS));

export const server = { isGone: false };

/** @param {() => void} onChange */
export async function watch(onChange) {
  for (;;) {
    await pause();
    const wasGone = server.isGone;
    const answer = await api.revision().catch((/** @type {unknown} */ error) => void asFailure(error));
    server.isGone = !answer;
    // A restarted server counts anew, so its number says nothing.
    if (answer && (wasGone || answer.revision !== project.value?.revision)) {
      await project.load();
      onChange();
    } else if (server.isGone !== wasGone) {
      redraw();
    }
  }
}

/**
 * This has a loop of its own, so that a turn taken in another tab never waits for a large project to load.
 * @param {() => Page} openPage
 */
export async function watchWorld(openPage) {
  for (;;) {
    await pause();
    const page = openPage();
    if (!server.isGone && (await page.isBehind?.()) && page === openPage()) page.refresh();
  }
}
