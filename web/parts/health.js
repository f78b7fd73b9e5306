import { bar } from "./page.js";

/** @import { Combatant } from "../types.js" */

/** @param {Combatant} combatant */
export function healthBar({ health, maximum }) {
  if (typeof health !== "number" || !maximum) return null;
  const share = health / maximum;
  if (share > 0.5) return bar(share, "good");
  return bar(share, share > 0.25 ? "warning" : "error");
}
