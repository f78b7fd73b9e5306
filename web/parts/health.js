import { phrase } from "../core/phrases.js";
import { show } from "../core/words.js";
import { bar } from "./page.js";

/** @import { Combatant } from "../types.js" */

/** @param {Combatant} combatant */
export function healthBar({ health, maximum }) {
  if (typeof health !== "number" || !maximum) return null;
  const share = health / maximum;
  if (share > 0.5) return bar(share, "good");
  return bar(share, share > 0.25 ? "warning" : "error");
}

/**
 * "7 / 12 + 5 temporary"
 * @param {Combatant} combatant
 */
export function healthInWords({ health, maximum, temporary }) {
  const own = maximum === null ? show(health) : `${show(health)} / ${show(maximum)}`;
  return temporary ? phrase("{health} + {temporary} temporary", { health: own, temporary: show(temporary) }) : own;
}
