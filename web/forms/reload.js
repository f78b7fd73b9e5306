// Carries what has been typed into a form over a reload of its page. A form that is opened anew starts empty.

/** @import { Answers } from "./answers.js" */

const KEY = "form";
const FORMAT = 1;

/** @type {{address: string, answers: Answers} | null} The form that was opened last. */
let latest = null;

window.addEventListener("pagehide", () => {
  if (latest?.address !== location.hash) return;
  const kept = { format: FORMAT, address: latest.address, typed: latest.answers.allTyped() };
  sessionStorage.setItem(KEY, JSON.stringify(kept));
});

/** @param {Answers} answers They get what was typed before the reload, if there was one. */
export function keepOverReload(answers) {
  const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  sessionStorage.removeItem(KEY);
  if (kept?.format === FORMAT && kept.address === location.hash) answers.restore(kept.typed);
  latest = { address: location.hash, answers };
}
