// The outcome of the last request, at the foot of the window. It stays until the next one, so nobody has to read fast.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { failureView } from "./diagnostics.js";
import { button } from "./page.js";

/** @import { View } from "../core/dom.js" */
/** @import { Failure } from "../core/failure.js" */

/** @typedef {{view: View, isFailure: boolean}} Notice */

/** @type {Notice | null} */
let notice = null;
// A new key has screen readers announce the same words a second time.
let serial = 0;
/** @type {View} */
let forNextPage = null;

/** @param {View} view */
export function tell(view) {
  replace({ view, isFailure: false });
}

/** @param {Failure} failure */
export function tellFailure(failure) {
  replace({ view: failureView(failure), isFailure: true });
}

export function clearNotice() {
  replace(null);
}

/** @param {View} view What to tell once the page that is being opened is there. */
export function tellOnNextPage(view) {
  forNextPage = view;
}

export function noticeForNewPage() {
  const view = forNextPage;
  forNextPage = null;
  if (view) tell(view);
  else clearNotice();
}

/** @param {Notice | null} next */
function replace(next) {
  notice = next;
  serial += 1;
  redraw();
}

export function noticeView() {
  const box =
    notice &&
    h(
      "div.notice",
      { key: serial },
      h("div.notice-body", {}, notice.view),
      button("×", clearNotice, { class: "close", "aria-label": phrase("Dismiss") }),
    );
  return h(
    "div.notices",
    {},
    h("div", { role: "status" }, !notice?.isFailure && box),
    h("div", { role: "alert" }, notice?.isFailure && box),
  );
}
