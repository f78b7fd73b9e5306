// Lets any module ask for a redraw without importing the one that draws.

let draw = () => {};

/** @param {() => void} drawer */
export function drawWith(drawer) {
  draw = drawer;
}

/** Draws at once, so that a caller can go on to focus what has appeared. */
export function redraw() {
  draw();
}
