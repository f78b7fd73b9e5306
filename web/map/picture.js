// Draws the map. All features of one kind and owner share a path, so ten thousand minefields are a few elements.

import { h } from "../core/dom.js";
import { SIDE } from "./camera.js";
import { KINDS } from "./features.js";

/** @import { MapKind } from "../types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Box, Placed, Point } from "./space.js" */

/** More names would cover each other. */
const MOST_NAMES = 60;
/** More outlines would hide all else, and take long to paint. */
const MOST_OUTLINES = 1500;
/** The radius of the ring around what is chosen. Names stand below it. */
const RING = 17;
const VIEW_BOX = `0 0 ${SIDE} ${SIDE}`;

/**
 * The mark of each kind, as path data that starts at its centre. The other kinds have only their circle.
 * @type {Partial<Record<MapKind, (size: number) => string>>}
 */
const MARKS = {
  planet: (size) => circle(size * 0.7),
  base: (size) => `m${-0.8 * size} ${-0.8 * size}h${1.6 * size}v${1.6 * size}h${-1.6 * size}z`,
  ship: (size) => `m0 ${-2.1 * size}l${1.9 * size} ${3.3 * size}h${-3.8 * size}z`,
  wormhole: (size) => circle(size * 1.4),
  ufo: (size) =>
    `m0 ${-1.6 * size}l${1.6 * size} ${1.6 * size}l${-1.6 * size} ${1.6 * size}l${-1.6 * size} ${-1.6 * size}z`,
  object: (size) => `m${-2 * size} ${-2 * size}l${4 * size} ${4 * size}m0 ${-4 * size}l${-4 * size} ${4 * size}`,
};

/** @param {number} value */
function short(value) {
  return Math.round(value * 10) / 10;
}

/** @param {Point} point */
function moveTo({ x, y }) {
  return `M${short(x)} ${short(y)}`;
}

/** @param {number} exact The radius. */
function circle(exact) {
  const radius = Math.max(short(exact), 1);
  const half = `a${radius} ${radius} 0 1 0`;
  return `m${-radius} 0${half} ${2 * radius} 0${half} ${-2 * radius} 0z`;
}

/**
 * The style that gives something its owner's colour.
 * @param {number} owner
 */
export function ownerColour(owner) {
  return { "--owner": `var(--player-${owner}, var(--ink))` };
}

/**
 * A kind's mark, for the legend and for lists.
 * @param {MapKind} kind
 * @param {number} [owner]
 */
export function symbol(kind, owner) {
  const mark = MARKS[kind];
  return h(
    "svg.map-symbol",
    { viewBox: "-10 -10 20 20", "aria-hidden": true, style: owner === undefined ? {} : ownerColour(owner) },
    h("path", { class: mark ? "map-marks" : "map-areas", "data-kind": kind, d: `M0 0${mark?.(4) ?? circle(8)}` }),
  );
}

/**
 * @param {Placed[]} placed
 * @param {Box | null} wrap
 * @param {Camera} camera
 * @param {number | null} player All that this player does not own fades.
 */
export function picture(placed, wrap, camera, player) {
  // Marks grow a little with the zoom, as there is more room between them.
  const size = Math.min(4.5 * camera.zoom ** 0.35, 8);
  const isFaded = (/** @type {number} */ owner) => player !== null && owner !== player;
  const layers = layersOf(placed, camera, size).sort((a, b) => Number(isFaded(b.owner)) - Number(isFaded(a.owner)));
  /** @type {(part: "areas" | "marks" | "links") => ReturnType<typeof h>[]} */
  const paths = (part) =>
    layers
      .filter((layer) => layer[part].length > 0)
      .map(({ kind, owner, [part]: data }) =>
        h(`path.map-${part}`, {
          key: `${kind} ${owner}`,
          class: isFaded(owner) && "is-faded",
          "data-kind": kind,
          "data-owner": owner,
          style: ownerColour(owner),
          // A fleet gets one mark, since faded marks on top of each other would add up to a strong one.
          d: (part === "marks" ? [...new Set(data)] : data).join(""),
        }),
      );
  const fields = layers.filter(({ kind, owner }) => (kind === "minefield" || kind === "web") && !isFaded(owner));
  const isCrowded = fields.reduce((sum, { areas }) => sum + areas.length, 0) > MOST_OUTLINES;
  return h(
    "svg.map-picture",
    { viewBox: VIEW_BOX, "aria-hidden": true, class: isCrowded && "is-crowded" },
    grid(camera),
    wrap && [
      h("clipPath", { id: "map-wrap" }, h("rect", frame(wrap, camera))),
      h("rect.map-edge", frame(wrap, camera)),
    ],
    h("g", { "clip-path": wrap && "url(#map-wrap)" }, paths("areas")),
    h("g", {}, paths("links")),
    h("g", {}, paths("marks")),
    names(placed, camera, player),
  );
}

/**
 * The path data of what is in view, from the bottom layer to the top one.
 * @param {Placed[]} placed
 * @param {Camera} camera
 * @param {number} size
 */
function layersOf(placed, camera, size) {
  /** @type {Map<string, {kind: MapKind, owner: number, areas: string[], marks: string[], links: string[]}>} */
  const layers = new Map();
  const marks = new Map(KINDS.map((kind) => [kind, MARKS[kind]?.(size)]));
  for (const { feature, points, circles } of placed) {
    const { kind, owner, radius } = feature;
    const layer = layers.get(`${kind} ${owner}`) ?? { kind, owner, areas: [], marks: [], links: [] };
    layers.set(`${kind} ${owner}`, layer);
    for (const centre of circles) {
      if (camera.sees(centre, radius))
        layer.areas.push(moveTo(camera.toPicture(centre)) + circle(radius * camera.scale));
    }
    const mark = marks.get(kind);
    for (const point of mark ? points : []) {
      if (camera.sees(point, (2 * size) / camera.scale)) layer.marks.push(moveTo(camera.toPicture(point)) + mark);
    }
    const [start, end] = points;
    if (end) layer.links.push(moveTo(camera.toPicture(start)) + moveTo(camera.toPicture(end)).replace("M", "L"));
  }
  return [...layers.values()].sort((a, b) => KINDS.indexOf(b.kind) - KINDS.indexOf(a.kind) || a.owner - b.owner);
}

/**
 * @param {Box} box
 * @param {Camera} camera
 */
function frame({ left, bottom, right, top }, camera) {
  const corner = camera.toPicture({ x: left, y: top });
  return { ...corner, width: (right - left) * camera.scale, height: (top - bottom) * camera.scale };
}

/**
 * Lines at round coordinates, which also give the scale.
 * @param {Camera} camera
 */
function grid(camera) {
  const power = 10 ** Math.floor(Math.log10(camera.width / 3));
  const step = power * ([5, 2].find((factor) => power * factor <= camera.width / 3) ?? 1);
  /** @param {number} middle */
  const ticks = (middle) => {
    const first = Math.ceil((middle - camera.width / 2) / step);
    const last = Math.floor((middle + camera.width / 2) / step);
    return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
  };
  // A figure near a corner would be cut off, or run into one of the other axis.
  const hasRoom = (/** @type {number} */ at) => at > SIDE * 0.08 && at < SIDE * 0.92;
  return h(
    "g.map-grid",
    {},
    ticks(camera.centre.x).map((value) => {
      const { x } = camera.toPicture({ x: value, y: 0 });
      return [h("path", { d: `M${x} 0V${SIDE}` }), hasRoom(x) && h("text", { x: x + 5, y: SIDE - 8 }, value)];
    }),
    ticks(camera.centre.y).map((value) => {
      const { y } = camera.toPicture({ x: 0, y: value });
      return [h("path", { d: `M0 ${y}H${SIDE}` }), hasRoom(y) && h("text", { x: 6, y: y - 6 }, value)];
    }),
  );
}

/**
 * @param {Placed[]} placed
 * @param {Camera} camera
 * @param {number | null} player
 */
function names(placed, camera, player) {
  const planets = placed.filter(
    ({ feature: { kind, owner }, points }) =>
      (kind === "planet" || kind === "base") && (player ?? owner) === owner && camera.sees(points[0]),
  );
  return h(
    "g.map-names",
    {},
    planets.length <= MOST_NAMES &&
      planets.map(({ feature, points }) => {
        const { x, y } = camera.toPicture(points[0]);
        return h("text", { x, y: y + RING, dy: "0.95em" }, feature.name);
      }),
  );
}

/**
 * What is chosen, in a picture of its own so that the map below need not be painted again.
 * @param {Camera} camera
 * @param {Point | null} spot
 * @param {Placed | undefined} chosen
 */
export function highlights(camera, spot, chosen) {
  /** @type {(centre: Point, radius: number) => string} */
  const ring = (centre, radius) => moveTo(camera.toPicture(centre)) + circle(radius);
  const rings = (chosen?.points ?? (spot ? [spot] : [])).map((point) => ring(point, RING));
  const outline = chosen?.circles.map((centre) => ring(centre, chosen.feature.radius * camera.scale)) ?? [];
  return h(
    "svg.map-highlights",
    { viewBox: VIEW_BOX, "aria-hidden": true },
    rings.length > 0 && h("path.map-ring", { d: [...rings, ...outline].join("") }),
    h("path.map-cross", { d: `M${SIDE / 2} ${SIDE / 2}m-17 0h10m14 0h10m-17 -17v10m0 14v10` }),
  );
}
