// Whether the table rolls its own dice. That is a habit of the people at this browser, and no part of a world.

import { redraw } from "./redraw.js";

const KEY = "real-dice";

export function usesRealDice() {
  return localStorage.getItem(KEY) === "true";
}

/** @param {boolean} isOn */
export function useRealDice(isOn) {
  localStorage.setItem(KEY, String(isOn));
  redraw();
}

// The switch must not say one thing while another tab has set the other.
window.addEventListener("storage", ({ key }) => key === KEY && redraw());
