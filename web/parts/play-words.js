// The parts of an entry that are about the fight, the clock, events and questions.

import { phrase } from "../core/phrases.js";
import { humanize, show } from "../core/words.js";

/** @import { EntryView, Values } from "../types.js" */

const ENGINE_EVENTS = new Map([
  ["combat.start", () => phrase("The fight’s start")],
  ["combat.end", () => phrase("The fight’s end")],
  ["round.start", () => phrase("The round’s start")],
  ["turn.start", () => phrase("The turn’s start")],
  ["turn.end", () => phrase("The turn’s end")],
  ["expired", () => phrase("A duration’s end")],
]);

/**
 * A write to the fight or the clock, as a sentence that needs nobody's name before it. Any other gives nothing.
 * @param {Values} write
 * @param {string} name That of the write's element.
 */
export function fightWriteInWords({ op, value }, name) {
  switch (op) {
    case "combat.join":
      if (typeof value !== "number") return phrase("{name} joins the fight", { name });
      return phrase("{name} joins with initiative {initiative}", {
        name,
        initiative: show(value),
      });
    case "combat.leave":
      return phrase("{name} leaves the fight", { name });
    case "combat.round":
      return phrase("Round {round} begins", { round: show(value) });
    case "combat.turn":
      return phrase("{name} has the turn", { name });
    case "combat.end":
      return phrase("The fight is over");
    case "time":
      return phrase("The clock shows {time}", { time: show(value) });
    default:
      return undefined;
  }
}

/**
 * A handler that one event sets off for many has one line, or a fight's start would fill the history.
 * @param {EntryView} entry
 */
export function handlersInWords({ handlers = [], idleHandlers, names }) {
  /** @type {Map<string, {event: string, handler: string, holders: string[]}>} */
  const lines = new Map();
  for (const { event, holder, owner, function: run } of handlers.filter((_, at) => !idleHandlers.includes(at))) {
    // An element's own handler has no name but that of its function.
    const handler = (owner === holder ? undefined : names[owner]) ?? humanize(run);
    const key = JSON.stringify([event, handler]);
    lines.set(key, {
      event,
      handler,
      holders: [...(lines.get(key)?.holders ?? []), names[holder] ?? holder],
    });
  }
  return [...lines.values()].map(({ event, handler, holders }) =>
    phrase("{event} sets off {handler} for {name}", {
      event: ENGINE_EVENTS.get(event)?.() ?? humanize(event.replaceAll(".", " ")),
      handler,
      name: holders.join(", "),
    }),
  );
}

/** @param {EntryView} entry */
export function answersInWords({ answers = [], names }) {
  return answers.map(({ id, element, value }) =>
    phrase("{name} decides on “{question}”: {answer}", {
      name: names[element] ?? element,
      question: humanize(id),
      answer: (typeof value === "string" ? names[value] : undefined) ?? show(value),
    }),
  );
}
