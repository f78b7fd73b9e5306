// The answers that the odds assume, for the rules' questions that have no default.

import { h } from "../core/dom.js";
import { redraw } from "../core/redraw.js";
import { selectControl } from "../forms/controls.js";
import { button } from "../parts/page.js";
import { optionsOf } from "../steps/question.js";

/** @import { GivenAnswers } from "../steps/question.js" */
/** @import { Question, WorldAnswer } from "../types.js" */

export class Assumptions {
  /** @type {{question: Question, place: string}[]} */
  #made = [];

  /** One id may be asked several times, so an answer comes after those that its id has had already. */
  answers() {
    /** @type {GivenAnswers} */
    const given = Object.create(null);
    for (const { question, place } of this.#made) {
      const earlier = question.answers.filter(({ id }) => id === question.id);
      given[question.id] = [
        ...earlier.map(({ value }, index) => given[question.id]?.[index] ?? value),
        question.options[Number(place)] ?? null,
      ];
    }
    return given;
  }

  /**
   * Those that have been made, which can be changed.
   * @param {WorldAnswer} world
   */
  view(world) {
    return this.#made.map((made, index) =>
      selectControl(
        { id: `odds-answer-${index}`, label: made.question.label },
        optionsOf(made.question, world),
        made.place,
        (place) => {
          made.place = place;
          redraw();
        },
      ),
    );
  }

  /**
   * @param {Question} question One at which the odds have stopped.
   * @param {WorldAnswer} world
   */
  askingView(question, world) {
    const assume = (/** @type {string} */ place) => {
      this.#made.push({ question, place });
      redraw();
    };
    const buttons = optionsOf(question, world).map(({ id, name }) => button(name, () => assume(id)));
    return [h("p", {}, question.label), h("div.buttons", { role: "group", "aria-label": question.label }, buttons)];
  }
}
