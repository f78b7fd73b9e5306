// The two ways in which a page changes a world: at once, or after a dialog. Both tell what came of it.

import { asFailure } from "../core/failure.js";
import { phrase } from "../core/phrases.js";
import { Vocabulary } from "../core/vocabulary.js";
import { warningList } from "./diagnostics.js";
import { openDialog } from "./dialog.js";
import { actorOf, entryTitle, entryView, isEverybodys } from "./journal.js";
import { clearNotice, tell, tellFailure } from "./notice.js";
import { button } from "./page.js";

/** @import { View } from "../core/dom.js" */
/** @import { Session } from "../core/session.js" */
/** @import { InputView, WorldAnswer } from "../types.js" */

/** @typedef {(version: string | null) => Promise<View>} Change It gives what to tell the user. */

/** @type {WeakSet<Session>} */
const busy = new WeakSet();

/**
 * @param {Session} session
 * @param {Change} change
 */
export async function changeNow(session, change) {
  // A change that is asked for before the last one is answered would only conflict with it.
  if (busy.has(session)) return;
  busy.add(session);
  try {
    tell(await change(session.version));
  } catch (error) {
    tellFailure(asFailure(error).rewordWith(Vocabulary.ofWorld(session.world.value)));
  } finally {
    busy.delete(session);
  }
}

/**
 * @param {Session} session
 * @param {{title: string, confirm: string, body: () => View, inputs?: InputView[], labels?: Record<string, string>}} question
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

/** @param {WorldAnswer} world */
export function lastEntry(world) {
  const entry = world.journal.at(-1);
  return [entry ? entryView(entry, world) : phrase("Done."), warningList(world.warnings, Vocabulary.ofWorld(world))];
}

/**
 * A world has one history, so the last step may be somebody else's. The button then says whose it is.
 * @param {Session} session
 * @param {string | null} shown The element whose sheet is on show.
 */
export function undoButton(session, shown) {
  const world = session.world.value;
  const entry = world?.journal.at(-1);
  if (!world || !entry) return button(phrase("Undo"), () => {}, { "aria-disabled": true });
  const actor = actorOf(entry, world);
  const step = entryTitle(entry, world);
  const undo = () =>
    changeNow(session, async (version) => {
      await session.change("undo", session.element ? { element: session.element } : {}, version);
      return actor
        ? phrase("Undone, {name}’s step: {step}", { name: actor, step })
        : phrase("Undone: {step}", { step });
    });
  let label = phrase("Undo");
  if (actor && entry.element !== shown) label = phrase("Undo {name}’s step", { name: actor });
  if (isEverybodys(entry)) label = phrase("Undo the fight’s start");
  const title = actor ? phrase("{name}’s step: {step}", { name: actor, step }) : step;
  return button(label, undo, { "aria-disabled": false, title });
}
