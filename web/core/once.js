// One gesture does one thing. The second half of a double click may come after the first has been answered, and may
// land on whatever has appeared under the pointer, so it is stopped before any control sees it.

/** A button with `data-repeats`, such as a stepper's, takes every click. */
const ACTS_ONCE = "button:not([data-repeats]), a, dialog label, [role=slider]";

export function ignoreRepeatedGestures() {
  document.addEventListener("click", (event) => event.detail > 1 && stop(event, ACTS_ONCE), { capture: true });
  // A held Enter key clicks a button, or submits a field's form, again and again.
  document.addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && stop(event, `${ACTS_ONCE}, input, select`),
    { capture: true },
  );
}

/**
 * @param {Event} event
 * @param {string} selector
 */
function stop(event, selector) {
  if (!(event.target instanceof Element) || !event.target.closest(selector)) return;
  event.preventDefault();
  event.stopPropagation();
}
