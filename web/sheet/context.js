// What every part of a sheet is drawn from, and the step that each of them may ask for.

import { stepChange } from "../steps/changes.js";

/** @import { Session } from "../core/session.js" */
/** @import { Command, FrameworkView, SheetView, WorldAnswer } from "../types.js" */
/** @import { Why } from "./why.js" */

/**
 * @typedef {object} Actor An element that can take steps.
 * @property {Session} session
 * @property {WorldAnswer} world
 * @property {SheetView} sheet
 * @property {FrameworkView} framework
 */
/** @typedef {Actor & {why: Why, showsEmpty: boolean}} Context */

/**
 * @param {Actor} actor
 * @param {() => Command} step Asked when it is sent, so that it has a dialog's answers.
 */
export function stepOf({ session, sheet }, step) {
  return stepChange(session, () => ({ element: sheet.id, ...step() }));
}

/**
 * A dialog outlives the drawing that opened it, and must offer what is legal now. The page may have gone on to
 * another element meanwhile.
 * @param {Actor} actor
 */
export function latestSheet({ session, sheet }) {
  const latest = session.world.value?.sheet;
  return latest?.id === sheet.id ? latest : sheet;
}
