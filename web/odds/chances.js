// Probabilities as whole numbers, since an exact fraction can have more digits than a float holds.

import { phrase } from "../core/phrases.js";
import { percent } from "../core/words.js";

/** @import { Chance } from "../types.js" */

/**
 * @typedef {object} Likelihood
 * @property {bigint} ways
 * @property {bigint} all
 * @property {boolean} isExact
 * @property {number[]} [interval] Of an estimate.
 */

/** The steps into which a float is cut, which are finer than any chart or percentage. */
const STEPS = 10n ** 12n;

/**
 * @param {Chance} chance
 * @param {number[]} [interval]
 * @returns {Likelihood}
 */
export function likelihoodOf(chance, interval) {
  if (typeof chance === "number")
    return { ways: BigInt(Math.round(chance * Number(STEPS))), all: STEPS, isExact: false, interval };
  const [ways = "0", all = "1"] = chance.split("/");
  return { ways: BigInt(ways), all: BigInt(all), isExact: true };
}

/**
 * That of one outcome or the other. Intervals do not add up, so it has none.
 * @param {Likelihood} one
 * @param {Likelihood} other
 * @returns {Likelihood}
 */
export function either(one, other) {
  const [ways, all] = [one.ways * other.all + other.ways * one.all, one.all * other.all];
  let [divisor, rest] = [all, ways];
  while (rest > 0n) [divisor, rest] = [rest, divisor % rest];
  return { ways: ways / divisor, all: all / divisor, isExact: one.isExact };
}

/** @param {Likelihood} likelihood */
export function shareOf({ ways, all }) {
  return Number((ways * STEPS) / all) / Number(STEPS);
}

/** @param {Likelihood} likelihood */
export function percentOf({ ways, all, isExact }) {
  const written = percent(ways, all);
  return isExact || /^[<>]/.test(written) ? written : `≈ ${written}`;
}

/**
 * The exact fraction, or else the interval, if there is one.
 * @param {Likelihood} likelihood
 */
export function detailOf({ ways, all, isExact, interval }) {
  if (isExact) return `${ways}/${all}`;
  const [min, max] = (interval ?? []).map((end) => percent(likelihoodOf(end).ways, STEPS));
  return min && max ? phrase("{min} to {max}", { min, max }) : null;
}
