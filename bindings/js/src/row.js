import { requireObject, requireText } from "./arguments.js";
import { homes } from "./session.js";

/** @import { Entry, Explanation, Value } from "../web/types.js" */
/** @import { Arguments } from "./commands.js" */
/** @import { Session } from "./session.js" */

/** One row in a list of an element, such as a skill. */
export class Row {
  #session;
  #element;

  /**
   * Rows come from `element.row` and `element.addRow`.
   * @param {Session} session
   * @param {string} element
   * @param {string} id
   */
  constructor(session, element, id) {
    this.#session = session;
    homes.set(this, session);
    this.#element = element;
    /** @readonly */
    this.id = id;
  }

  /**
   * @param {string} field
   * @returns {Value}
   */
  get(field) {
    return this.#session.get(this.#element, this.id, requireText(field, "field"));
  }

  /**
   * Why a field has its value.
   * @param {string} field
   * @returns {Explanation}
   */
  explain(field) {
    return this.#session.read({
      explain: { element: this.#element, row: this.id, field: requireText(field, "field") },
    });
  }

  /**
   * Gives columns new values. There is no entry if none has changed.
   * @param {Arguments} columns
   * @returns {Entry | null}
   */
  edit(columns) {
    const parameters = requireObject(columns, "columns");
    return this.#session.execute({ element: this.#element, setRow: this.id, parameters }).entry;
  }

  toJSON() {
    return this.id;
  }
}
