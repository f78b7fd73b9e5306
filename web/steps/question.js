// A rule's question to a player.

import { h } from "../core/dom.js";
import { distinctNames } from "../core/namesakes.js";
import { phrase } from "../core/phrases.js";
import { optionName, show } from "../core/words.js";
import { Chooser } from "../forms/chooser.js";
import { button } from "../parts/page.js";
import { askInPrompt } from "./prompt.js";
import { soFar } from "./so-far.js";

/** @import { Question, Value, WorldAnswer } from "../types.js" */

/** Up to here, each option is a button. */
const FEW = 8;

/** @typedef {Record<string, Value[]>} GivenAnswers By id, since one id may be asked several times. */

/**
 * @param {Question} question
 * @param {WorldAnswer | null} world
 * @returns {Promise<GivenAnswers | null>} All answers so far, or nothing if the user cancels.
 */
export async function askQuestion(question, world) {
  const options = optionsOf(question, world);
  const suggested = String(question.options.indexOf(question.default));
  const chooser = new Chooser();
  const place = await askInPrompt((/** @type {(place: string) => void} */ reply) => {
    const heading = {
      lead: phrase("{name} decides", { name: nameOf(question.element, question, world) ?? question.element }),
      title: question.label,
    };
    const before = soFar(question.rolls, question.said);
    if (options.length <= FEW) {
      const buttons = options.map(({ id, name }) =>
        button(name, () => reply(id), { class: id === suggested && "primary", autofocus: id === suggested }),
      );
      return { ...heading, body: before, buttons };
    }
    const offer = { options, suggested };
    return {
      ...heading,
      body: [before, chooser.view({ id: "answer", label: phrase("Answer") }, offer, { autofocus: true })],
      buttons: h("button.primary", {}, phrase("Go on")),
      onSubmit: () => chooser.chosen(offer).forEach(reply),
    };
  });
  if (place === null) return null;
  return byId([...question.answers, { id: question.id, value: question.options[Number(place)] ?? null }]);
}

/**
 * An option is known by its place, since 1 and "1" may both be on offer.
 * @param {Question} question
 * @param {WorldAnswer | null} world
 */
export function optionsOf(question, world) {
  /** @param {Value} option */
  const inWords = (option) => {
    if (typeof option === "boolean") return option ? phrase("Yes") : phrase("No");
    return typeof option === "string" ? (nameOf(option, question, world) ?? optionName(show(option))) : show(option);
  };
  const named = question.options.map((option, place) => ({ id: String(place), name: inWords(option) }));
  return [...distinctNames(named)].map(([id, name]) => ({ id, name }));
}

/**
 * The world's names come first, because they tell namesakes apart.
 * @param {string} id
 * @param {Question} question
 * @param {WorldAnswer | null} world
 */
function nameOf(id, { names }, world) {
  if (!(id in names)) return undefined;
  return world?.elements.find((element) => element.id === id)?.name ?? names[id];
}

/** @param {{id: string, value: Value}[]} answers */
function byId(answers) {
  /** @type {GivenAnswers} */
  const given = Object.create(null);
  for (const { id, value } of answers) given[id] = [...(given[id] ?? []), value];
  return given;
}
