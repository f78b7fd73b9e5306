import { api } from "./api.js";
import { asFailure, Failure } from "./failure.js";
import { phrase } from "./phrases.js";
import { Remote } from "./remote.js";

/** @import { Body } from "./api.js" */
/** @import { WorldAnswer } from "../types.js" */

/**
 * @typedef {object} Habits
 * @property {() => unknown} [onChange] Called after each change that this page has made.
 * @property {boolean} [outlivesElement] Whether another element is shown once the one on show has gone.
 * @property {(world: WorldAnswer) => string | undefined} [wantedSheet] For a page on which the world decides that.
 */

/** One saved world as a page sees it, and the changes that the page asks for. */
export class Session {
  #habits;

  /**
   * @param {string} name
   * @param {string | null} element
   * @param {Habits} [habits]
   */
  constructor(name, element, habits = {}) {
    this.#habits = habits;
    this.name = name;
    this.element = element;
    /** @type {Remote<WorldAnswer>} */
    this.world = new Remote(async () => this.#withWantedSheet(await this.#fetch()));
  }

  get version() {
    return this.world.value?.version ?? null;
  }

  async #fetch() {
    try {
      return await api.world(this.name, this.element);
    } catch (error) {
      const hasGone = asFailure(error).status === 404 && this.world.value !== null;
      if (hasGone && this.#habits.outlivesElement) return api.world(this.name);
      throw error;
    }
  }

  /**
   * The world is held back until it has the right sheet, so that nobody is offered the actions of the last turn.
   * @param {WorldAnswer} world
   */
  async #withWantedSheet(world) {
    const wanted = this.#habits.wantedSheet?.(world);
    if (wanted === undefined) return world;
    this.element = wanted;
    return wanted === world.sheet?.id ? world : api.world(this.name, wanted);
  }

  /** Whether another tab or a command has changed the world. Without an answer, nothing is known to have changed. */
  async isBehind() {
    if (this.world.value === null || this.world.isLoading) return false;
    const answer = await api.version(this.name).catch((/** @type {unknown} */ error) => void asFailure(error));
    return answer !== undefined && answer.version !== this.version;
  }

  /**
   * @param {"elements" | "steps"} route
   * @param {Body} body
   * @param {string | null} version The one that the user had before them when they began.
   */
  async change(route, body, version) {
    const world = await this.guarded(version, () => api.change(this.name, route, { ...body, version }));
    // The change is saved, so it must not look as if it had failed when only the sheet does not come.
    const shown = await this.#withWantedSheet(world).catch((/** @type {unknown} */ error) => void asFailure(error));
    this.world.accept(shown ?? world);
    this.#habits.onChange?.();
    return world;
  }

  /**
   * After a conflict the world is loaded again, but the request is never repeated: that is for the user to decide.
   * @template Answer
   * @param {string | null} version
   * @param {() => Promise<Answer>} send
   */
  async guarded(version, send) {
    try {
      return await send();
    } catch (error) {
      if (asFailure(error).status !== 409) throw error;
      await this.world.load();
      if (this.version === version) throw error;
      const message = phrase(
        "Another tab or a command changed this world, so nothing was saved. It has been reloaded: look it over, then try again.",
      );
      throw Failure.saying(409, "world.changed", message);
    }
  }
}
