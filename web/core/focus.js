// Keeps a keyboard user's place when the control that had the focus goes away.

/** Notes where the focus is. What it gives returns there, or to the nearest region that is left. */
export function rememberFocus() {
  /** @type {HTMLElement[]} */
  const trail = [];
  for (let at = document.activeElement; at instanceof HTMLElement && at !== document.body; at = at.parentElement) {
    if (at === document.activeElement || at.hasAttribute("tabindex")) trail.push(at);
    if (at instanceof HTMLDetailsElement && at.firstElementChild instanceof HTMLElement)
      trail.push(at.firstElementChild);
  }
  return () => trail.find((element) => element.isConnected)?.focus({ preventScroll: true });
}

/** @param {() => void} change */
export function keepingFocus(change) {
  const restore = rememberFocus();
  change();
  if (document.activeElement === document.body) restore();
}

/** @param {string} selector */
export function focusOn(selector) {
  const element = document.querySelector(selector);
  if (element instanceof HTMLElement) element.focus();
}
