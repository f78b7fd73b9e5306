// Notices changed files, and a server that has gone or come back.

import { api } from "./api.js";
import { asFailure } from "./failure.js";
import { project } from "./project.js";
import { redraw } from "./redraw.js";

const PAUSE_MS = 700;

export const server = { isGone: false };

/** @param {() => void} onChange */
export async function watch(onChange) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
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
