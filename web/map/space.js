// Where features lie, in light years.

/** @import { MapFeature, StarMap } from "../types.js" */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, bottom: number, right: number, top: number}} Box */
/**
 * A feature with the places where it is drawn. `points` are its centre and a wormhole's other end. `circles` are the
 * centres of its circle, which has several if it crosses a wrapped edge.
 * @typedef {{feature: MapFeature, points: [Point, ...Point[]], circles: Point[]}} Placed
 */
/** @typedef {{wrap: Box | null, bounds: Box, placed: Placed[]}} Space */

/**
 * @param {StarMap} map
 * @returns {Space}
 */
export function spaceOf({ wraparound, features }) {
  const [left = 0, bottom = 0, right = 0, top = 0] = wraparound ?? [];
  const wrap = wraparound && { left, bottom, right, top };
  const placed = features.map((feature) => place(feature, wrap));
  return { wrap, bounds: wrap ?? boundsOf(placed), placed };
}

/**
 * @param {MapFeature} feature
 * @param {Box | null} wrap
 * @returns {Placed}
 */
function place(feature, wrap) {
  const { radius, end } = feature;
  const centre = wrapped(feature, wrap);
  const [x = 0, y = 0] = end ?? [];
  const xs = wrap ? repeated(centre.x, radius, wrap.left, wrap.right) : [centre.x];
  const ys = wrap ? repeated(centre.y, radius, wrap.bottom, wrap.top) : [centre.y];
  return {
    feature,
    points: end ? [centre, wrapped({ x, y }, wrap)] : [centre],
    circles: radius > 0 ? xs.flatMap((across) => ys.map((up) => ({ x: across, y: up }))) : [],
  };
}

/**
 * What lies beyond a wrapped edge is drawn where it comes back in.
 * @param {Point} point
 * @param {Box | null} wrap
 */
function wrapped({ x, y }, wrap) {
  /** @type {(at: number, from: number, to: number) => number} */
  const within = (at, from, to) => at - Math.floor((at - from) / (to - from)) * (to - from);
  return wrap ? { x: within(x, wrap.left, wrap.right), y: within(y, wrap.bottom, wrap.top) } : { x, y };
}

/**
 * @param {number} at
 * @param {number} radius
 * @param {number} from
 * @param {number} to
 */
function repeated(at, radius, from, to) {
  return [at, at - (to - from), at + (to - from)].filter((copy) => copy + radius > from && copy - radius < to);
}

/** @param {Placed[]} placed */
function boundsOf(placed) {
  const { x = 0, y = 0 } = placed[0]?.feature ?? {};
  const box = { left: x, bottom: y, right: x, top: y };
  for (const { feature, points } of placed) {
    const radius = Math.max(feature.radius, 0);
    for (const point of points) {
      box.left = Math.min(box.left, point.x - radius);
      box.right = Math.max(box.right, point.x + radius);
      box.bottom = Math.min(box.bottom, point.y - radius);
      box.top = Math.max(box.top, point.y + radius);
    }
  }
  return box;
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * The nearest point that a feature has within reach, since nobody hits a dot exactly. Otherwise the point itself.
 * @param {Placed[]} placed
 * @param {Point} point
 * @param {number} reach
 */
export function snapped(placed, point, reach) {
  let nearest = { x: Math.round(point.x), y: Math.round(point.y) };
  let least = reach;
  for (const candidate of placed.flatMap(({ points }) => points)) {
    const away = distance(candidate, point);
    if (away < least) [nearest, least] = [candidate, away];
  }
  return nearest;
}

/**
 * All that stands at a point, or whose circle covers it.
 * @param {Placed[]} placed
 * @param {Point} point
 */
export function featuresAt(placed, point) {
  return placed
    .filter(
      ({ feature, points, circles }) =>
        points.some((own) => distance(own, point) === 0) ||
        circles.some((centre) => distance(centre, point) <= feature.radius),
    )
    .map(({ feature }) => feature);
}
