// The odds beside an action's dialog. They follow its form and the world, and change neither.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { asFailure } from "../core/failure.js";
import { phrase } from "../core/phrases.js";
import { project } from "../core/project.js";
import { redraw } from "../core/redraw.js";
import { Remote } from "../core/remote.js";
import { Vocabulary } from "../core/vocabulary.js";
import { server } from "../core/watch.js";
import { rangeInWords, textControl } from "../forms/controls.js";
import { failureView } from "../parts/diagnostics.js";
import { button } from "../parts/page.js";
import { latestSheet } from "../sheet/context.js";
import { Assumptions } from "./assumptions.js";
import { fieldWords } from "./names.js";
import { reportView } from "./report.js";

/** @import { Failure } from "../core/failure.js" */
/** @import { Actor } from "../sheet/context.js" */
/** @import { ActionOdds, ActionView, Command } from "../types.js" */

/**
 * @typedef {object} Query
 * @property {string} state It differs once the world or the rules have changed.
 * @property {Command} step
 * @property {number} times
 * @property {number} [samples]
 */
/** @typedef {{query: Query, odds?: ActionOdds, failure?: Failure}} Reply */

const TIMES = { min: 1, max: 1000 };
/** More samples than this, over all times, would take longer than the server allows. */
const MOST_PLAYS = 200_000;
/** So many give intervals of one percentage point to each side, and more would only keep the player waiting. */
const ENOUGH_SAMPLES = 10_000;

export class OddsPanel {
  #actor;
  #action;
  #step;
  #isOpen;
  #times = "1";
  #assumptions = new Assumptions();
  /** @type {Query | null} The latest. */
  #query = null;
  /** @type {Remote<Reply | null>} */
  #reply = new Remote(async () => this.#query && this.#fetch(this.#query));

  /**
   * @param {Actor} actor
   * @param {ActionView} action
   * @param {() => Command} step As the form has it at present.
   * @param {boolean} isOpen
   */
  constructor(actor, action, step, isOpen) {
    this.#actor = actor;
    this.#action = action;
    this.#step = step;
    this.#isOpen = isOpen;
  }

  get #world() {
    return this.#actor.session.world.value ?? this.#actor.world;
  }

  toggleButton() {
    const toggle = () => {
      this.#isOpen = !this.#isOpen;
      redraw();
      document.getElementById("action-odds")?.scrollIntoView({ block: "nearest" });
    };
    // Without a form the focus would start on the button that takes the action, which is not what was asked for.
    const autofocus = this.#isOpen && this.#action.parameters.length + this.#action.choices.length === 0;
    return button(phrase("Odds"), toggle, { class: "quiet odds-toggle", autofocus, "aria-expanded": this.#isOpen });
  }

  view() {
    if (!this.#isOpen) return null;
    const times = Number(this.#times);
    const isValid = Number.isInteger(times) && times >= TIMES.min && times <= TIMES.max;
    if (isValid) this.#follow(times);
    const labelling = {
      id: "odds-times",
      label: phrase("Times in a row"),
      hint: isValid && times > 1 && phrase("This is only for the odds. The action is taken once."),
      problems: isValid ? [] : [rangeInWords(TIMES) ?? ""],
    };
    const setTimes = (/** @type {string} */ text) => {
      this.#times = text;
      redraw();
    };
    return h(
      "section.action-odds",
      { id: "action-odds", tabindex: -1, "aria-label": phrase("Odds") },
      h("h3.unseen", {}, phrase("Odds")),
      textControl(labelling, this.#times, setTimes, { type: "number", step: 1, ...TIMES }),
      this.#assumptions.view(this.#world),
      isValid && this.#replyView(),
    );
  }

  /**
   * Whatever changes the form or the world also redraws, so each drawing looks whether it must ask again.
   * @param {number} times
   */
  #follow(times) {
    const { session, sheet } = this.#actor;
    const query = {
      state: JSON.stringify([session.version, project.value?.revision, server.isGone]),
      step: { element: sheet.id, ...this.#step(), answers: this.#assumptions.answers() },
      times,
    };
    if (JSON.stringify(query) !== JSON.stringify({ ...this.#query, samples: undefined })) this.#ask(query);
  }

  /** @param {Query} query */
  #ask(query) {
    this.#query = query;
    void this.#reply.load();
  }

  /**
   * @param {Query} query
   * @returns {Promise<Reply>}
   */
  async #fetch(query) {
    const { step, times, samples } = query;
    try {
      return { query, odds: await api.actionOdds(this.#actor.session.name, { ...step, times, samples }) };
    } catch (error) {
      return { query, failure: asFailure(error) };
    }
  }

  #replyView() {
    const reply = this.#reply.value;
    const current = reply?.query === this.#query ? reply : null;
    // The odds of other arguments fade until the new ones come, but those of another world go at once.
    const shown = reply?.query.state === this.#query?.state ? reply : null;
    const world = this.#world;
    const words = Vocabulary.ofWorld(world).withTranslations(this.#action.choiceLabels);
    words.withLabels(this.#action.parameters);
    const sheet = latestSheet(this.#actor);
    return [
      h(
        "div.odds-status",
        { role: "status" },
        current ? this.#verdict(current, words) : h("p.note", {}, phrase("Working out the odds…")),
      ),
      shown?.odds &&
        h(
          "div.odds-report",
          { class: !current && "is-stale", "aria-busy": !current },
          reportView(
            shown.odds,
            (path) => fieldWords(path, shown.query.step, world, sheet),
            (message) => words.reword(message),
          ),
        ),
    ];
  }

  /**
   * Whether the odds are exact, or why there are none.
   * @param {Reply} reply
   * @param {Vocabulary} words
   */
  #verdict({ query, odds, failure }, words) {
    if (odds?.exact) return h("p.note", {}, phrase("These odds are exact."));
    if (odds)
      return h(
        "p.note",
        {},
        h("span.tag.warning", {}, phrase("Estimate")),
        " ",
        phrase("Estimated from {samples} samples, with 95% intervals.", { samples: odds.samples ?? 0 }),
        " ",
        phrase("A rare outcome may be missing."),
      );
    if (failure?.question) return this.#assumptions.askingView(failure.question, this.#world);
    if (query.samples || failure?.diagnostics[0]?.code !== "limit.odds")
      return failureView(failure?.rewordWith(words) ?? null);
    const estimate = () => {
      this.#ask({ ...query, samples: Math.min(ENOUGH_SAMPLES, Math.floor(MOST_PLAYS / query.times)) });
      redraw();
    };
    return [h("p", {}, phrase("These odds cannot be worked out exactly.")), button(phrase("Estimate them"), estimate)];
  }
}
