// The dialog in which a step that is under way asks for more. It lies over the step's own dialog, and stays open
// from one prompt to the next, so that no key press falls through to the page in between.

import { h, mount, patch } from "../core/dom.js";
import { focusOn, rememberFocus } from "../core/focus.js";
import { phrase } from "../core/phrases.js";
import { button } from "../parts/page.js";

/** @import { View } from "../core/dom.js" */

/**
 * @typedef {object} Prompt
 * @property {string} lead What stands above the title.
 * @property {string} title
 * @property {View} body
 * @property {View} buttons
 * @property {() => void} [onSubmit]
 */

const element = /** @type {HTMLDialogElement} */ (mount("prompt"));
/** @type {{describe: () => Prompt, cancel: () => void} | null} */
let shown = null;
let restoreFocus = () => {};
// A new key gives each prompt fresh controls.
let serial = 0;

// Escape closes the element by itself. The event comes late, when the next prompt may be open already.
element.addEventListener("close", () => element.open || closePrompt());

/**
 * @template Reply
 * @param {(reply: (value: Reply) => void) => Prompt} describe Called for each drawing.
 * @returns {Promise<Reply | null>} Nothing if the user cancels.
 */
export function askInPrompt(describe) {
  return new Promise((resolve) => {
    if (!element.open) restoreFocus = rememberFocus();
    shown = { describe: () => describe(resolve), cancel: () => resolve(null) };
    serial += 1;
    drawPrompt();
    if (!element.open) element.showModal();
    focusOn("#prompt [autofocus]");
  });
}

export function isPromptOpen() {
  return shown !== null;
}

export function closePrompt() {
  if (!shown) return;
  shown.cancel();
  shown = null;
  element.close();
  drawPrompt();
  restoreFocus();
}

export function drawPrompt() {
  const prompt = shown?.describe();
  patch(
    element,
    prompt &&
      h(
        "form",
        { key: serial, novalidate: true, onSubmit: () => prompt.onSubmit?.() },
        h("h2", { id: "prompt-title" }, h("span.label", {}, prompt.lead), " ", prompt.title),
        h("div.dialog-body", {}, prompt.body),
        h("div.buttons", {}, prompt.buttons, button(phrase("Cancel"), closePrompt, { class: "cancel" })),
      ),
  );
}
