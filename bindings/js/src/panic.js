// The module tells of a panic just before it traps.

/** @type {string | null} */
let message = null;

/** @param {string} text */
export function notePanic(text) {
  message = text;
}

export function takePanic() {
  const taken = message;
  message = null;
  return taken;
}
