// Chooses one or several of what is on offer, which may be hundreds of spells.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { matching } from "../core/words.js";
import { checkboxGroup, controlId, labelled } from "./controls.js";

/** @import { Properties } from "../core/dom.js" */
/** @import { ChoiceView, Named } from "../types.js" */
/** @import { Labelling } from "./controls.js" */

/**
 * It is given anew each time, because the world may change behind a dialog.
 * @typedef {object} Offer
 * @property {Named[]} options
 * @property {string} [suggested] What is chosen at first, unless several can be.
 * @property {ChoiceView} [counts] Without them, exactly one is chosen.
 */

/** With more options than this, a search pays. */
const MANY = 20;
const VISIBLE_ROWS = 7;

export class Chooser {
  /** @type {string[]} In the order in which they were chosen. */
  #picked = [];
  #search = "";

  /**
   * The ids that are chosen. What is no longer on show must not be sent unseen.
   * @param {Offer} offer
   */
  chosen(offer) {
    const shown = this.#shown(offer).map(({ id }) => id);
    const picked = this.#picked.filter((id) => shown.includes(id));
    if (offer.counts?.several) return picked;
    const [one = shown.find((id) => id === offer.suggested) ?? shown[0]] = picked;
    return one ? [one] : [];
  }

  /**
   * @param {Offer} offer
   * @returns {Named[]}
   */
  #shown({ options, counts }) {
    const found = matching(options, this.#search);
    if (counts?.several) return options.filter((option) => found.includes(option) || this.#picked.includes(option.id));
    return counts?.optional && this.#search.trim() === "" ? [{ id: "", name: phrase("None") }, ...found] : found;
  }

  /**
   * @param {Labelling} labelling
   * @param {Offer} offer
   * @param {Properties} [first] For the control that comes first.
   */
  view(labelling, offer, first = {}) {
    const problems = [];
    if (offer.options.length === 0 && !offer.counts?.optional)
      problems.push(phrase("There is nothing to choose from."));
    else if (offer.options.length > 0 && matching(offer.options, this.#search).length === 0)
      problems.push(phrase("Nothing has such a name."));
    const search = (offer.options.length > MANY || this.#search !== "") && this.#searchField(labelling, first);
    if (offer.counts?.several) return this.#checkboxes({ ...labelling, problems }, offer, search);
    return this.#select({ ...labelling, problems }, offer, search, first);
  }

  /**
   * @param {Labelling} labelling
   * @param {Properties} properties
   */
  #searchField({ id, label }, properties) {
    return h("input.search", {
      ...properties,
      id: controlId(`${id}-search`),
      type: "search",
      autocomplete: "off",
      placeholder: phrase("Find"),
      "aria-label": phrase("Find in {list}", { list: label }),
      value: this.#search,
      onInput: (text) => {
        this.#search = text;
        redraw();
      },
    });
  }

  /**
   * @param {Labelling} labelling
   * @param {Offer} offer
   * @param {ReturnType<typeof h> | false} search
   * @param {Properties} first
   */
  #select(labelling, offer, search, first) {
    const shown = this.#shown(offer);
    const [value = ""] = this.chosen(offer);
    const hint = shown.find(({ id }) => id === value)?.description;
    return labelled({ ...labelling, hint }, (properties) => [
      search,
      h(
        "select",
        { ...properties, ...(search ? { size: VISIBLE_ROWS } : first), value, onInput: (id) => this.#pick([id]) },
        shown.map(({ id, name }) => h("option", { key: id, value: id }, name)),
      ),
    ]);
  }

  /**
   * @param {Labelling} labelling
   * @param {Offer} offer
   * @param {ReturnType<typeof h> | false} search
   */
  #checkboxes(labelling, offer, search) {
    const chosen = this.chosen(offer);
    const { min = 0, max = null, optional = false } = offer.counts ?? {};
    const hint = countInWords(chosen.length, optional && min <= 1 ? 0 : min, max);
    const isFull = max !== null && chosen.length >= max;
    return checkboxGroup({ ...labelling, hint }, this.#shown(offer), chosen, (ids) => this.#pick(ids), {
      isFull,
      above: search,
    });
  }

  /** @param {string[]} ids */
  #pick(ids) {
    this.#picked = ids;
    redraw();
  }
}

/**
 * @param {number} count
 * @param {number} min
 * @param {number | null} max
 */
function countInWords(count, min, max) {
  if (max === null) return phrase("{count} chosen, of at least {min}", { count, min });
  if (min === max) return phrase("{count} chosen, of {max}", { count, max });
  return phrase("{count} chosen, of {min} to {max}", { count, min, max });
}
