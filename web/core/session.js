import { api } from "./api.js";
import { asFailure, Failure } from "./failure.js";
import { phrase } from "./phrases.js";
import { Remote } from "./remote.js";

/** @import { Body } from "./api.js" */
/** @import { WorldAnswer } from "../types.js" */

/** One saved world as a page sees it, and the changes that the page asks for. */
export class Session {
  /**
   * @param {string} name
   * @param {string | null} element
   * @param {() => unknown} [onChange] Called after each change that this page has made.
   */
  constructor(name, element, onChange = () => {}) {
    this.onChange = onChange;
    this.name = name;
    this.element = element;
    /** @type {Remote<WorldAnswer>} */
    this.world = new Remote(() => api.world(this.name, this.element));
  }

  get version() {
    return this.world.value?.version ?? null;
  }

  /**
   * @param {"elements" | "steps" | "combat" | "undo"} route
   * @param {Body} body
   * @param {string | null} version The one that the user had before them when they began.
   */
  async change(route, body, version) {
    const world = await this.guarded(version, () => api.change(this.name, route, { ...body, version }));
    this.world.accept(world);
    this.onChange();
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
