// The pictures of a track and a clock. They are for the eye and the pointer: the gauge around them has the role.

import { h } from "../core/dom.js";
import { bar } from "../parts/page.js";

/** @typedef {{value: number, max: number}} Level */
/** @typedef {(part: number) => void} OnPart Hears a click on a box or a segment. They are counted from 1. */

/** More parts than these could be neither counted nor hit, and millions would hang the page. */
const MOST_BOXES = 40;
const MOST_SEGMENTS = 24;
const RADIUS = 48;

/**
 * Whether each part is drawn. If not, the gauge is one bar.
 * @param {string} type
 * @param {number} max
 */
export function hasParts(type, max) {
  return max <= (type === "clock" ? MOST_SEGMENTS : MOST_BOXES);
}

/**
 * @param {string} type
 * @param {Level} level
 * @param {OnPart} onPart
 */
export function gaugeShape(type, { value, max }, onPart) {
  if (!hasParts(type, max)) return bar(value / max);
  const parts = Array.from({ length: max }, (_, index) => ({
    class: index + 1 <= value && "is-filled",
    onClick: () => onPart(index + 1),
  }));
  if (type !== "clock") return parts.map((part) => h("span.gauge-part", part));
  return h(
    "svg",
    { viewBox: "-50 -50 100 100", "aria-hidden": true },
    parts.map((part, index) =>
      // An arc cannot end where it starts.
      parts.length === 1
        ? h("circle.gauge-part", { ...part, r: RADIUS })
        : h("path.gauge-part", { ...part, d: wedge(index / parts.length, (index + 1) / parts.length) }),
    ),
  );
}

/**
 * Both ends are shares of a turn, clockwise from the top.
 * @param {number} from
 * @param {number} to
 */
function wedge(from, to) {
  /** @param {number} turn */
  const point = (turn) =>
    [Math.sin(2 * Math.PI * turn), -Math.cos(2 * Math.PI * turn)].map((unit) => (unit * RADIUS).toFixed(2)).join(" ");
  return `M 0 0 L ${point(from)} A ${RADIUS} ${RADIUS} 0 0 1 ${point(to)} Z`;
}
