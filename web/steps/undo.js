// A world has one history, so the last step may be somebody else's. The buttons say whose it is, and which.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { button } from "../parts/page.js";
import { actorOf, stepTitle } from "../parts/step-words.js";
import { changeNow } from "./changes.js";
import { sendStep } from "./send.js";

/** @import { Session } from "../core/session.js" */
/** @import { Command, StepView, WorldAnswer } from "../types.js" */

/** @typedef {{name: string | null, step: string}} StepWords */

/**
 * @param {Session} session
 * @param {WorldAnswer} world
 */
export function undoButtons(session, world) {
  return h(
    "div.undo-buttons",
    {},
    travelButton(session, phrase("Undo"), { takeBack: true }, wordsOf(world.takeBack, world), ({ name, step }) =>
      name ? phrase("Undone, {name}’s step: {step}", { name, step }) : phrase("Undone: {step}", { step }),
    ),
    travelButton(session, phrase("Redo"), { redo: true }, wordsOf(world.redo, world), ({ name, step }) =>
      name ? phrase("Redone, {name}’s step: {step}", { name, step }) : phrase("Redone: {step}", { step }),
    ),
  );
}

/**
 * @param {StepView | null} step
 * @param {WorldAnswer} world
 * @returns {StepWords | null}
 */
function wordsOf(step, world) {
  return step && { name: actorOf(step, world), step: stepTitle(step) };
}

/**
 * @param {Session} session
 * @param {string} label
 * @param {Command} command
 * @param {StepWords | null} words Of the step that it would take, if there is one.
 * @param {(words: StepWords) => string} outcome
 */
function travelButton(session, label, command, words, outcome) {
  if (!words) return button(label, () => {}, { "aria-disabled": true });
  const { name, step } = words;
  const which = name ? phrase("{name}’s step: {step}", { name, step }) : step;
  const travel = () =>
    changeNow(session, async (version) => {
      await sendStep(session, command, version);
      return outcome(words);
    });
  return button([label, " ", h("span.note", {}, which)], travel, { "aria-disabled": false, title: which });
}
