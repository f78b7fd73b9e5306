import { h } from "../core/dom.js";
import { prose } from "./diagnostics.js";

/** @import { WorldAnswer } from "../types.js" */

/**
 * What is running out on an element, and when.
 * @param {WorldAnswer} world
 * @param {string} element
 */
export function durationList(world, element) {
  const durations = world.durations.filter(({ holder }) => holder === element);
  return (
    durations.length > 0 &&
    h(
      "ul.durations",
      {},
      durations.map(({ name, until }) => h("li", {}, h("strong", {}, name), " ", prose(until))),
    )
  );
}
