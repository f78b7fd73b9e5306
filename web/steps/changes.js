// The two ways in which a page changes a world: at once, or after a dialog. Both tell what came of it.

import { asFailure } from "../core/failure.js";
import { phrase } from "../core/phrases.js";
import { Vocabulary } from "../core/vocabulary.js";
import { warningList } from "../parts/diagnostics.js";
import { openDialog } from "../parts/dialog.js";
import { entryView } from "../parts/journal.js";
import { clearNotice, tell, tellFailure } from "../parts/notice.js";
import { sendStep } from "./send.js";

/** @import { View } from "../core/dom.js" */
/** @import { Session } from "../core/session.js" */
/** @import { Aside } from "../parts/dialog.js" */
/** @import { Command, InputView, WorldAnswer } from "../types.js" */

/** @typedef {(version: string | null) => Promise<View>} Change It gives what to tell the user, if anything. */

/** @type {WeakSet<Session>} */
const busy = new WeakSet();

/**
 * @param {Session} session
 * @param {Change} change
 * @returns {Promise<boolean>} Whether it was sent and not refused.
 */
export async function changeNow(session, change) {
  // A change that is asked for before the last one is answered would only conflict with it.
  if (busy.has(session)) return false;
  busy.add(session);
  try {
    const outcome = await change(session.version);
    if (outcome) tell(outcome);
    else clearNotice();
    return true;
  } catch (error) {
    tellFailure(asFailure(error).rewordWith(Vocabulary.ofWorld(session.world.value)));
    return false;
  } finally {
    busy.delete(session);
  }
}

/**
 * @param {Session} session
 * @param {{title: string, confirm: string, body: () => View, aside?: Aside, isFinal?: boolean, inputs?: InputView[], labels?: Record<string, string>}} question
 *   A refusal uses the labels of its `inputs`, and the `labels` of what else it asks.
 * @param {Change} change
 */
export function changeAfterAsking(session, question, change) {
  // The page refreshes behind the dialog, but its answers rest on what was there when it opened.
  let seen = session.version;
  clearNotice();
  openDialog({
    ...question,
    async submit() {
      try {
        const outcome = await change(seen);
        return () => tell(outcome);
      } catch (error) {
        if (asFailure(error).status === 409) seen = session.version;
        const vocabulary = Vocabulary.ofWorld(session.world.value).withTranslations(question.labels);
        throw asFailure(error).rewordWith(vocabulary.withLabels(question.inputs ?? []));
      }
    },
  });
}

/**
 * @param {Session} session
 * @param {() => Command} step Asked when it is sent, so that it has a dialog's answers.
 * @returns {Change}
 */
export function stepChange(session, step) {
  return async (version) => {
    const world = await sendStep(session, step(), version);
    return world ? lastEntry(world) : phrase("Nothing was changed.");
  };
}

/**
 * For a control that shows its own outcome. A notice would only cover it, unless the rules have more to tell.
 * @param {Session} session
 * @param {Command} step
 */
export function stepQuietly(session, step) {
  return changeNow(session, async (version) => {
    const world = await sendStep(session, step, version);
    const entry = world?.journal.at(-1);
    if (!world || !entry) return null;
    const isPlain = entry.writes.length <= 1 && entry.said.length + entry.rolls.length + world.warnings.length === 0;
    return isPlain ? null : lastEntry(world);
  });
}

/**
 * @param {Session} session
 * @param {Command} step
 */
export function stepNow(session, step) {
  return changeNow(
    session,
    stepChange(session, () => step),
  );
}

/** @param {WorldAnswer} world */
function lastEntry(world) {
  const entry = world.journal.at(-1);
  return [entry ? entryView(entry, world) : phrase("Done."), warningList(world.warnings, Vocabulary.ofWorld(world))];
}
