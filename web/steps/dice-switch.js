import { phrase } from "../core/phrases.js";
import { useRealDice, usesRealDice } from "../core/real-dice.js";
import { checkbox } from "../forms/controls.js";

export function realDiceSwitch() {
  return checkbox(phrase("Real dice"), usesRealDice(), useRealDice, { role: "switch" });
}
