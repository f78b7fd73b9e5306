// What every part of the fight page is drawn from.

/** @import { Session } from "../core/session.js" */
/** @import { WorldAnswer } from "../types.js" */

/**
 * @typedef {object} Table
 * @property {Session} session
 * @property {WorldAnswer} world Its sheet is that of the combatant whose actions are on show.
 * @property {Map<string, string>} amounts By element, the damage or healing that has been typed.
 * @property {Map<string, string>} searches By element, what has been typed to find one of its actions.
 * @property {(element: string, options?: {goesThere: boolean}) => unknown} actAs `goesThere` moves the focus along.
 */

export {};
