// The caller's functions, as scripts call them.

import { decode, encode } from "./json.js";
import { keepThrown, requireIntact } from "./module.js";

/** @typedef {{call: string, answer: string}[]} Tape What functions have answered during one command. */

/** @type {Tape | null} */
let tape = null;
let isRepeating = false;

/**
 * Notes on a tape what functions answer during some work.
 * @template T
 * @param {Tape} onto
 * @param {() => T} work
 */
export function recording(onto, work) {
  return withTape(onto, false, work);
}

/**
 * Does work again that has been done before. Functions give what they gave then, and nothing is printed.
 * @template T
 * @param {Tape} from
 * @param {() => T} work
 */
export function repeating(from, work) {
  return withTape([...from], true, work);
}

/**
 * @template T
 * @param {Tape | null} inner
 * @param {boolean} repeats
 * @param {() => T} work
 */
function withTape(inner, repeats, work) {
  const [outer, outerRepeats] = [tape, isRepeating];
  tape = inner;
  isRepeating = repeats;
  try {
    return work();
  } finally {
    tape = outer;
    isRepeating = outerRepeats;
  }
}

/**
 * Takes and gives JSON, as `native/host.rs` says.
 * @param {string} name
 * @param {(...values: any[]) => unknown} body
 * @param {string} values
 */
export function callFunction(name, body, values) {
  const call = name + values;
  if (isRepeating && tape) {
    // A call is not on the tape if a cached field saved it the first time.
    const position = tape.findIndex((noted) => noted.call === call);
    const [noted] = position < 0 ? [] : tape.splice(position, 1);
    if (noted) return noted.answer;
  }
  let answer;
  try {
    const result = withTape(null, false, () => body(...decode(values)));
    answer = `{"Ok":${encode(result ?? null, `the result of \`${name}\``)}}`;
  } catch (error) {
    keepThrown(error);
    answer = JSON.stringify({ Err: error instanceof Error ? String(error) : `\`${name}\` has thrown` });
  }
  requireIntact();
  if (!isRepeating) tape?.push({ call, answer });
  return answer;
}

/**
 * Printing cannot stop a script. So an exception is reported like one from an event's listener.
 * @param {(text: string) => void} printer
 * @param {string} text
 */
export function print(printer, text) {
  if (isRepeating) return;
  try {
    withTape(null, false, () => printer(text));
  } catch (error) {
    requireIntact();
    queueMicrotask(() => {
      throw error;
    });
  }
  requireIntact();
}
