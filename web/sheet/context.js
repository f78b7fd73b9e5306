// What every part of a sheet is drawn from, and the step that each of them may ask for.

import { lastEntry } from "../parts/changes.js";

/** @import { Body } from "../core/api.js" */
/** @import { Session } from "../core/session.js" */
/** @import { Change } from "../parts/changes.js" */
/** @import { FrameworkView, SheetView, WorldAnswer } from "../types.js" */
/** @import { Why } from "./why.js" */

/**
 * @typedef {object} Context
 * @property {Session} session
 * @property {WorldAnswer} world
 * @property {SheetView} sheet
 * @property {FrameworkView} framework
 * @property {Why} why
 * @property {boolean} showsEmpty
 */

/**
 * @param {Context} context
 * @param {() => Body} step Asked when it is sent, so that it has a dialog's answers.
 * @returns {Change}
 */
export function stepOf({ session, sheet }, step) {
  return async (version) =>
    lastEntry(await session.change("steps", { step: { element: sheet.id, ...step() } }, version));
}

/**
 * A dialog outlives the drawing that opened it, and must offer what is legal now.
 * @param {Context} context
 */
export function latestSheet({ session, sheet }) {
  return session.world.value?.sheet ?? sheet;
}
