// An action's parameters, some of which take their options from a field of the element.

import { distinctNames } from "../core/namesakes.js";
import { phrase } from "../core/phrases.js";
import { Vocabulary } from "../core/vocabulary.js";
import { optionLabel, optionName } from "../core/words.js";
import { inputControl, selectControl } from "../forms/controls.js";
import { latestSheet } from "./context.js";

/** @import { Answers } from "../forms/answers.js" */
/** @import { ActionView, InputView } from "../types.js" */
/** @import { Actor } from "./context.js" */

/**
 * Each with the options that it has now.
 * @param {Actor} actor
 * @param {ActionView} action
 * @returns {InputView[]}
 */
export function parametersOf(actor, action) {
  const sheet = latestSheet(actor);
  const listed = sheet.options[action.id];
  if (!listed) return action.parameters;
  const words = Vocabulary.ofWorld(actor.session.world.value);
  const rows = Object.values(sheet.rows).flat();
  words.withNames(rows.flatMap(({ id, name }) => (typeof name === "string" ? [[String(id), name]] : [])));
  return action.parameters.map((input) => {
    const options = listed[input.key];
    if (!options) return input;
    // An element or a row is listed by its id.
    const nameOf = (/** @type {string} */ id) =>
      optionLabel(input, id) ?? words.name(id) ?? sheet.texts?.[id] ?? optionName(id);
    const ids = [...new Set(options.map(String))];
    const names = distinctNames(ids.map((id) => ({ id, name: nameOf(id) })));
    return { ...input, options: [...new Set(options)], optionLabels: Object.fromEntries(names) };
  });
}

/**
 * @param {InputView} input
 * @param {Answers} answers
 */
export function parameterControl(input, answers) {
  if (input.options?.length !== 0) return inputControl(input, answers);
  const labelling = {
    id: `input-${input.key}`,
    label: input.label,
    problems: [phrase("There is nothing to choose from.")],
  };
  return selectControl(labelling, [], "", () => {});
}
