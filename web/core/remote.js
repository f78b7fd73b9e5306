import { asFailure } from "./failure.js";
import { redraw } from "./redraw.js";

/** @import { Failure } from "./failure.js" */

/**
 * Something that the server knows. It keeps its last value while it loads or fails, so pages do not flicker.
 * @template Answer
 */
export class Remote {
  /** @type {Answer | null} */
  value = null;
  /** @type {Failure | null} */
  failure = null;
  #ask;
  /** @type {Promise<void> | null} */
  #running = null;
  #isOutdated = false;

  /** @param {() => Promise<Answer>} ask */
  constructor(ask) {
    this.#ask = ask;
  }

  get isLoading() {
    return this.#running !== null;
  }

  /** Only one request is under way at a time, so fast typing neither floods the server nor shows an old answer last. */
  load() {
    this.#isOutdated = true;
    this.#running ??= this.#catchUp();
    return this.#running;
  }

  /**
   * Takes a value that came by another request. An answer that is still under way may be older.
   * @param {Answer} value
   */
  accept(value) {
    this.value = value;
    this.failure = null;
    if (this.isLoading) this.#isOutdated = true;
  }

  async #catchUp() {
    while (this.#isOutdated) {
      this.#isOutdated = false;
      try {
        const value = await this.#ask();
        if (!this.#isOutdated) [this.value, this.failure] = [value, null];
      } catch (error) {
        if (!this.#isOutdated) this.failure = asFailure(error);
      }
    }
    this.#running = null;
    redraw();
  }
}
