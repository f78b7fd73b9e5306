// The one modal form. A failure shows inside it, so what was typed can be corrected.

import { h, mount, patch } from "../core/dom.js";
import { asFailure } from "../core/failure.js";
import { rememberFocus } from "../core/focus.js";
import { phrase } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { failureView } from "./diagnostics.js";
import { tellFailure } from "./notice.js";
import { button } from "./page.js";

/** @import { View } from "../core/dom.js" */
/** @import { Failure } from "../core/failure.js" */

/**
 * What can be shown beside the form. It is no part of it, so Enter in one of its fields submits nothing.
 * @typedef {{toggleButton: () => View, view: () => View}} Aside
 */
/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} confirm The label of the button that submits.
 * @property {() => View} body
 * @property {Aside} [aside]
 * @property {boolean} [isFinal] What cannot be undone starts with the focus on Cancel.
 * @property {() => Promise<() => void>} submit What it gives runs once the dialog has closed.
 */
/** @typedef {Question & {failure: Failure | null, isBusy: boolean, restoreFocus: () => void}} Asked */

const element = /** @type {HTMLDialogElement} */ (mount("dialog"));
/** @type {Asked | null} */
let asked = null;

// Escape closes the element by itself. The event comes late, when the next question may be open already.
element.addEventListener("close", () => element.open || closeDialog());

/** @param {Question} question */
export function openDialog(question) {
  asked = { ...question, failure: null, isBusy: false, restoreFocus: rememberFocus() };
  patch(element, null);
  drawDialog();
  element.showModal();
}

export function closeDialog() {
  const closed = asked;
  asked = null;
  element.close();
  redraw();
  closed?.restoreFocus();
}

/** @param {Asked} question */
async function submit(question) {
  if (question.isBusy) return;
  question.isBusy = true;
  question.failure = null;
  redraw();
  try {
    const afterwards = await question.submit();
    if (asked === question) closeDialog();
    afterwards();
  } catch (error) {
    question.failure = asFailure(error);
    // Closing the dialog does not call back a request that is under way.
    if (asked !== question) tellFailure(question.failure);
  }
  question.isBusy = false;
  redraw();
}

export function drawDialog() {
  const question = asked;
  patch(
    element,
    question && [
      h(
        "form",
        { novalidate: true, onSubmit: () => submit(question) },
        h("h2", { id: "dialog-title" }, question.title),
        h("div.dialog-body", {}, question.body()),
        h("div", { role: "alert" }, failureView(question.failure)),
        h(
          "div.buttons",
          {},
          h("button.primary", { "aria-disabled": question.isBusy }, question.confirm),
          button(phrase("Cancel"), closeDialog, { autofocus: question.isFinal }),
          question.aside?.toggleButton(),
        ),
      ),
      question.aside?.view(),
    ],
  );
}
