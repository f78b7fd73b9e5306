// What a step is called, and whose it is. The history and the buttons that undo and redo share this.

import { phrase } from "../core/phrases.js";
import { frameworkOf } from "../core/project.js";
import { humanize } from "../core/words.js";

/** @import { StepView, WorldAnswer } from "../types.js" */

/** @type {Map<string, (name: string) => string>} */
const ENGINE_ACTIONS = new Map([
  ["edit", () => phrase("Edit")],
  ["row.add", () => phrase("Add a row")],
  ["row.set", () => phrase("Change a row")],
  ["row.remove", () => phrase("Remove a row")],
  ["level.add", () => phrase("Level up")],
  ["level.set", () => phrase("Change a level")],
  ["level.cut", () => phrase("Cut the levels back")],
  ["choice.pick", () => phrase("Pick")],
  ["combat.start", () => phrase("Start the fight")],
  ["combat.next", () => phrase("End the turn")],
  ["combat.end", () => phrase("End the fight")],
  ["combat.join", () => phrase("Join the fight")],
  ["combat.leave", () => phrase("Leave the fight")],
  ["time.pass", () => phrase("Pass time")],
  ["field.pin", () => phrase("Pin a value")],
  ["field.unpin", () => phrase("Unpin a value")],
  ["element.create", (/** @type {string} */ name) => phrase("Add {name}", { name })],
  ["element.delete", (/** @type {string} */ name) => phrase("Remove {name}", { name })],
]);

/** These are filed under an element that did not take them. */
const NOBODYS = ["combat.start", "element.create", "element.delete"];

/** @param {string} action */
export function isEngineAction(action) {
  return ENGINE_ACTIONS.has(action);
}

/** @param {StepView} step */
export function stepTitle({ action, name, framework }) {
  const declared = frameworkOf(framework)?.actions.find(({ id }) => id === action);
  return declared?.label ?? ENGINE_ACTIONS.get(action)?.(name ?? "") ?? humanize(action);
}

/**
 * Who took a step, where that is not plain.
 * @param {StepView} step
 * @param {WorldAnswer} world
 */
export function actorOf({ action, element, name }, world) {
  const isAlone = world.elements.length === 1 && world.elements[0]?.id === element;
  return isAlone || NOBODYS.includes(action) ? null : name;
}
