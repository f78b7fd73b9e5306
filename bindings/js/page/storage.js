// What the page keeps in the browser.

import { Failure } from "../web/core/failure.js";

/**
 * Values by name. Each page has its own, also where one site has several.
 * @template Item
 */
export class Shelf {
  #prefix;

  /** @param {string} kind */
  constructor(kind) {
    this.#prefix = `rulekeeper ${new URL(".", location.href).pathname} ${kind} `;
  }

  names() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    return keys.map((key) => key.slice(this.#prefix.length)).sort();
  }

  /**
   * @param {string} name
   * @returns {Item | null}
   */
  get(name) {
    try {
      return JSON.parse(localStorage.getItem(this.#prefix + name) ?? "null");
    } catch (error) {
      throw Failure.saying(500, "file.io", `the browser cannot read \`${name}\`: ${error}`);
    }
  }

  /**
   * @param {string} name
   * @param {Item} item
   */
  set(name, item) {
    try {
      localStorage.setItem(this.#prefix + name, JSON.stringify(item));
    } catch (error) {
      throw Failure.saying(500, "file.io", `the browser cannot keep \`${name}\`, so nothing was done: ${error}`);
    }
  }

  /** @param {string} name */
  delete(name) {
    localStorage.removeItem(this.#prefix + name);
  }
}
