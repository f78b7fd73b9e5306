// A framework's inputs and pools, checked by the server as they are typed. Creating and editing share it.

import { h } from "../core/dom.js";
import { asFailure } from "../core/failure.js";
import { focusOn } from "../core/focus.js";
import { phrase, spokenLanguage } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { Remote } from "../core/remote.js";
import { Vocabulary } from "../core/vocabulary.js";
import { failureView, prose, warningList } from "../parts/diagnostics.js";
import { card, loadState } from "../parts/page.js";
import { Answers } from "./answers.js";
import { inputControl } from "./controls.js";
import { poolCard, startPool } from "./pool.js";
import { keepOverReload } from "./reload.js";

/** @import { View } from "../core/dom.js" */
/** @import { Failure } from "../core/failure.js" */
/** @import { FormView, FrameworkView, PoolView, Roll } from "../types.js" */
/** @import { PoolForm } from "./pool.js" */

/**
 * @typedef {object} Purpose
 * @property {() => FrameworkView | undefined} framework Asked each time, as its file may change.
 * @property {() => Promise<FormView>} check
 * @property {(pool: string) => Roll[][]} attempts The latest last.
 * @property {((pool: string) => Promise<void>) | null} roll
 * @property {() => Promise<void>} save
 */

export class ElementForm {
  answers = new Answers(() => this.recheck());
  #purpose;
  #check;
  /** @type {Failure | null} */
  #failure = null;
  /** @type {string | null} The one that the failure is worded in. */
  #failureLanguage = null;
  #wasSubmitted = false;
  #isBusy = false;

  /** @param {Purpose} purpose */
  constructor(purpose) {
    this.#purpose = purpose;
    this.#check = new Remote(purpose.check);
    keepOverReload(this.answers);
  }

  recheck() {
    if (this.#failureLanguage !== spokenLanguage()) this.#failure = null;
    redraw();
    return this.#check.load();
  }

  /** @param {(form: PoolForm) => boolean} which */
  startPools(which) {
    this.#pools().filter(which).forEach(startPool);
  }

  /** Turns each pool that has been rolled for to its rolls, unless the player has chosen a method since. */
  takeUpRolls() {
    for (const { methodInput, log } of this.#pools()) {
      if (methodInput && log.length > 0 && !this.answers.isTouched(methodInput)) this.answers.fill(methodInput, "roll");
    }
    this.startPools(({ method }) => method.name === "roll");
  }

  /** The pools over inputs. Those over rows belong to the sheet. */
  #pools() {
    const framework = this.#purpose.framework();
    return framework?.pools.flatMap((pool) => this.#poolForm(framework, pool) ?? []) ?? [];
  }

  /**
   * @param {FrameworkView} framework
   * @param {PoolView} pool
   * @returns {PoolForm | null}
   */
  #poolForm(framework, pool) {
    const inputs = (pool.inputs ?? []).flatMap((key) => framework.inputs.filter((input) => input.key === key));
    const methodInput = framework.inputs.find((input) => input.key === pool.methodInput);
    const method =
      pool.methods.find(({ name }) => methodInput && name === this.answers.text(methodInput)) ?? pool.methods[0];
    if (inputs.length === 0 || !method) return null;
    const { attempts, roll } = this.#purpose;
    const log = attempts(pool.id);
    const rollAndHandOut =
      roll &&
      (() =>
        this.#attempt(async () => {
          await roll(pool.id);
          this.startPools((form) => form.pool.id === pool.id);
          void this.recheck();
        }));
    // Until there are totals, their inputs are not on show and their absence is no news.
    const isUnrolled = method.name === "roll" && log.length === 0;
    return {
      pool,
      inputs,
      methodInput,
      method,
      log,
      answers: this.answers,
      rolls: log.at(-1) ?? [],
      points: this.#check.value?.pools[pool.id],
      problemsOf: (key) => {
        if (!isUnrolled || key !== pool.id) return this.#problemsOf(key);
        return this.#wasSubmitted && roll ? [phrase("Roll the values first.")] : [];
      },
      roll: rollAndHandOut,
    };
  }

  /** @param {string | null} key */
  #problemsOf(key) {
    const problems = this.#check.value?.problems.filter((problem) => problem.key === key) ?? [];
    return problems.map(({ message }) => this.#vocabulary().reword(message));
  }

  #vocabulary() {
    return new Vocabulary(this.#purpose.framework());
  }

  /** @param {() => Promise<void>} request */
  async #attempt(request) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.#failure = null;
    try {
      await request();
    } catch (error) {
      this.#failure = asFailure(error).rewordWith(this.#vocabulary());
      this.#failureLanguage = spokenLanguage();
    }
    this.#isBusy = false;
    redraw();
  }

  async #submit() {
    this.#wasSubmitted = true;
    await this.recheck();
    if (this.#check.failure || !this.#check.value?.problems.length) await this.#attempt(this.#purpose.save);
    else focusOn("form [aria-invalid], form .roll-panel .primary");
  }

  /**
   * @param {string} confirm The label of the button that saves.
   * @param {string} cancel Where giving up leads.
   * @param {View} [more] What else the purpose asks.
   */
  view(confirm, cancel, more) {
    const pools = this.#pools();
    const pooled = new Set(pools.flatMap((form) => [...form.inputs, form.methodInput]));
    const plain = this.#purpose.framework()?.inputs.filter((input) => !pooled.has(input)) ?? [];
    const isHeldUp = this.#wasSubmitted && Boolean(this.#check.value?.problems.length);
    return h(
      "form.element-form",
      { novalidate: true, onSubmit: () => this.#submit() },
      plain.length > 0 &&
        card(
          phrase("Basics"),
          h(
            "div.controls",
            {},
            plain.map((input) => {
              // An input that nobody has come to yet is not wrong.
              const problems = this.#wasSubmitted || this.answers.isTouched(input) ? this.#problemsOf(input.key) : [];
              return inputControl(input, this.answers, { problems });
            }),
          ),
        ),
      pools.map((form, index) => {
        // Pools may share the input that names their method, and it is asked only once.
        const isAsked = pools.slice(0, index).some((earlier) => earlier.methodInput === form.methodInput);
        return poolCard(isAsked ? { ...form, methodInput: undefined } : form, (text) => this.#chooseMethod(form, text));
      }),
      more,
      this.#check.failure && !this.#failure && loadState(this.#check),
      h(
        "div",
        { role: "alert" },
        failureView(this.#failure),
        warningList(this.#check.value?.warnings ?? [], this.#vocabulary()),
        this.#problemsOf(null).map((problem) => h("p.problem", {}, prose(problem))),
        isHeldUp && h("p.problem", {}, phrase("Not saved yet. See the problems above.")),
      ),
      h("div.buttons", {}, h("button.primary", {}, confirm), h("a.button", { href: cancel }, phrase("Cancel"))),
    );
  }

  /**
   * @param {PoolForm} form
   * @param {string} method
   */
  #chooseMethod({ methodInput }, method) {
    if (methodInput) this.answers.fill(methodInput, method);
    this.startPools((form) => form.methodInput === methodInput);
    void this.recheck();
  }
}
