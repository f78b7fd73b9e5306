import { Failure } from "../core/failure.js";
import { phrase } from "../core/phrases.js";

/**
 * Damage, healing and time come in whole numbers. Which of them are allowed is for the rules to say.
 * @param {string} typed
 */
export function wholeAmount(typed) {
  const amount = Number(typed);
  if (typed.trim() === "") throw Failure.refusing("input.missing", phrase("Amount needs a value"));
  if (!Number.isInteger(amount))
    throw Failure.refusing("input.type", phrase("Amount must be a whole number, not {typed}", { typed }));
  if (!Number.isSafeInteger(amount)) throw Failure.refusing("input.range", phrase("Amount is too large"));
  return amount;
}
