import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { button } from "../parts/page.js";
import { changeAfterAsking } from "./changes.js";
import { sendStep } from "./send.js";

/** @import { Session } from "../core/session.js" */

/** @param {Session} session */
export function compactButton(session) {
  return button(phrase("Compact history"), () => confirm(session), { class: "quiet", "aria-haspopup": "dialog" });
}

/** @param {Session} session */
function confirm(session) {
  const body = () => [
    h("p", {}, phrase("The world keeps every value and opens faster, but its history starts anew.")),
    h("p.problem", {}, phrase("This cannot be undone, and neither can any step before it.")),
  ];
  changeAfterAsking(
    session,
    { title: phrase("Compact history"), confirm: phrase("Compact"), body, isFinal: true },
    async (version) => {
      await sendStep(session, { compact: true }, version);
      return phrase("The history is compacted.");
    },
  );
}
