// Whose turn it is. The rules know no turns, so this is kept in the browser's tab and not in the world.

/** @import { Combatant } from "../types.js" */
/** @typedef {{round: number, element: string}} Turn */

/** @param {string} world */
const keyOf = (world) => `turn:${world}`;

/**
 * @param {string} world
 * @returns {Turn | null}
 */
export function turnOf(world) {
  const [round, ...element] = sessionStorage.getItem(keyOf(world))?.split(" ") ?? [];
  return round ? { round: Number(round), element: element.join(" ") } : null;
}

/**
 * @param {string} world
 * @param {Turn | null} turn
 */
export function setTurn(world, turn) {
  if (turn) sessionStorage.setItem(keyOf(world), `${turn.round} ${turn.element}`);
  else sessionStorage.removeItem(keyOf(world));
}

/**
 * The next one who still stands; after no turn, the first.
 * @param {Combatant[]} order
 * @param {Turn | null} turn
 * @returns {Turn | null}
 */
export function turnAfter(order, turn) {
  const round = turn?.round ?? 1;
  const later = order
    .slice(order.findIndex(({ element }) => element === turn?.element) + 1)
    .find(({ defeated }) => !defeated);
  if (later) return { round, element: later.element };
  const first = order.find(({ defeated }) => !defeated);
  return first ? { round: round + 1, element: first.element } : null;
}
