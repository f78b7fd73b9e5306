// The two ways in which a page changes a world: at once, or after a dialog. Both tell what came of it.

import { asFailure } from "../core/failure.js";
import { openDialog } from "./dialog.js";
import { entryTitle, entryView } from "./journal.js";
import { clearNotice, tell, tellFailure } from "./notice.js";
import { button } from "./page.js";

/** @import { View } from "../core/dom.js" */
/** @import { Session } from "../core/session.js" */
/** @import { WorldAnswer } from "../types.js" */

/** @typedef {(version: string | null) => Promise<View>} Change It gives what to tell the user. */

/** @type {WeakSet<Session>} */
const busy = new WeakSet();

/**
 * @param {Session} session
 * @param {Change} change
 */
export async function changeNow(session, change) {
  // The second half of a double click would only conflict with the first.
  if (busy.has(session)) return;
  busy.add(session);
  try {
    tell(await change(session.version));
  } catch (error) {
    tellFailure(asFailure(error));
  } finally {
    busy.delete(session);
  }
}

/**
 * @param {Session} session
 * @param {{title: string, confirm: string, body: () => View}} question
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
        throw error;
      }
    },
  });
}

/** @param {WorldAnswer} world */
export function lastEntry(world) {
  const entry = world.journal.at(-1);
  return entry ? entryView(entry, world) : "Done.";
}

/** @param {Session} session */
export function undoButton(session) {
  const seen = session.world.value;
  const entry = seen?.journal.at(-1);
  const title = seen && entry && entryTitle(entry, seen);
  const undo = () =>
    changeNow(session, async (version) => {
      await session.change("undo", session.element ? { element: session.element } : {}, version);
      return `Undone: ${title}`;
    });
  return button("Undo", undo, { "aria-disabled": !entry, title });
}
