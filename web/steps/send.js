// Sends a step, and repeats it with each answer and each face that the rules stop for. Only the last request writes.

import { asFailure } from "../core/failure.js";
import { usesRealDice } from "../core/real-dice.js";
import { askFaces } from "./faces.js";
import { closePrompt, isPromptOpen } from "./prompt.js";
import { askQuestion } from "./question.js";

/** @import { Failure } from "../core/failure.js" */
/** @import { Session } from "../core/session.js" */
/** @import { Command, MissingFace, WorldAnswer } from "../types.js" */
/** @import { GivenAnswers } from "./question.js" */

/**
 * @typedef {object} Given What the user has added to a step.
 * @property {GivenAnswers} [answers]
 * @property {number[]} [typed]
 * @property {{missing: MissingFace, before: Given, faces: number[]}} [lastFaces] To ask again if they do not fit.
 */

/** These run no action and no handler. */
const NEVER_ROLL = ["takeBack", "redo", "compact", "pin", "unpin"];

/**
 * @param {Session} session
 * @param {Command} step
 * @param {string | null} version
 * @returns {Promise<WorldAnswer | null>} Nothing if the user cancels.
 */
export async function sendStep(session, step, version) {
  const isTyped = usesRealDice() && !NEVER_ROLL.some((key) => key in step);
  /** @type {Given | null} */
  let given = isTyped ? { typed: [] } : {};
  let hasAsked = false;
  try {
    while (given) {
      const body = { step: { ...step, answers: given.answers }, typed: given.typed, show: session.element };
      try {
        return await session.change("steps", body, version);
      } catch (error) {
        // The prompt can be closed while its request is under way.
        if (hasAsked && !isPromptOpen()) return null;
        given = await askForMore(session, asFailure(error), given);
        hasAsked = true;
      }
    }
    return null;
  } finally {
    if (hasAsked) closePrompt();
  }
}

/**
 * Throws the failure if it is none that the user can mend here.
 * @param {Session} session
 * @param {Failure} failure
 * @param {Given} given
 * @returns {Promise<Given | null>}
 */
async function askForMore(session, failure, given) {
  if (failure.question) {
    const answers = await askQuestion(failure.question, session.world.value);
    return answers && { ...given, answers };
  }
  if (failure.missingFace) return withFaces(failure.missingFace, given);
  if (given.lastFaces && failure.diagnostics[0]?.code === "scenario.rolls") {
    // Other faces may lead to other questions, so the answers since then are asked again.
    const { missing, before, faces } = given.lastFaces;
    return withFaces(missing, before, faces);
  }
  throw failure;
}

/**
 * @param {MissingFace} missing
 * @param {Given} before
 * @param {number[]} [refused]
 * @returns {Promise<Given | null>}
 */
async function withFaces(missing, before, refused) {
  const earlier = before.typed ?? [];
  const faces = await askFaces(missing, earlier, refused);
  return faces && { ...before, typed: [...earlier, ...faces], lastFaces: { missing, before, faces } };
}
