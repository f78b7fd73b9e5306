// What the map's features are called, and how one is found by words.

/** @import { MapFeature, MapKind, StarMap } from "../types.js" */

/**
 * In the order of the legend and of lists.
 * @type {Record<MapKind, {one: string, many: string}>}
 */
export const KIND_NAMES = {
  planet: { one: "Planet", many: "Planets" },
  base: { one: "Base", many: "Planets with a base" },
  ship: { one: "Ship", many: "Ships" },
  wormhole: { one: "Wormhole", many: "Wormholes" },
  ufo: { one: "Ufo", many: "Ufos" },
  object: { one: "Object", many: "Objects" },
  ionStorm: { one: "Ion storm", many: "Ion storms" },
  minefield: { one: "Minefield", many: "Minefields" },
  web: { one: "Web", many: "Webs" },
};

export const KINDS = /** @type {MapKind[]} */ (Object.keys(KIND_NAMES));

/** @param {MapFeature[]} features */
export function inListOrder(features) {
  return [...features].sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.id - b.id);
}

/**
 * Tells a feature again in a later answer of the server, also if its planet has gained or lost a base. Objects of
 * different add-ons may share an id.
 * @param {MapFeature} feature
 */
export function identity({ kind, id, name }) {
  return `${kind === "base" ? "planet" : kind} ${id} ${kind === "object" ? name : ""}`;
}

/**
 * @param {StarMap} map
 * @param {number} owner
 */
export function ownerName({ playerNames }, owner) {
  return owner === 0 ? "No owner" : playerNames[owner - 1] || `Player ${owner}`;
}

/** @param {MapFeature} feature */
export function title({ kind, id, name }) {
  return `${KIND_NAMES[kind].one} #${id}${name && ` ${name}`}`;
}

/** @param {MapFeature} feature */
export function whereabouts({ x, y, radius, end }) {
  return `(${x}, ${y})${end ? ` to (${end.join(", ")})` : ""}${radius > 0 ? `, radius ${radius} ly` : ""}`;
}

/**
 * Each word must be the id, or a part of the kind or the name. A number must be a whole word, so 17 does not find 170.
 * @param {MapFeature[]} features
 * @param {string} query
 */
export function matching(features, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return features.filter((feature) => {
    const text = ` ${feature.kind === "base" ? "planet " : ""}${title(feature)} ${feature.id} `.toLowerCase();
    return words.every((word) => text.includes(/^#?\d+$/.test(word) ? ` ${word} ` : word));
  });
}
