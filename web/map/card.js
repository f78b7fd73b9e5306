// The card with a game's map.

import { h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { textControl } from "../forms/controls.js";
import { button, card, empty } from "../parts/page.js";
import { ownerName, title, whereabouts } from "./features.js";
import { kindLegend, playerLegend } from "./legend.js";
import { highlights, symbol } from "./picture.js";
import { MapState } from "./state.js";
import { gestures, steeringButtons } from "./steering.js";

/** @import { Properties, View } from "../core/dom.js" */
/** @import { MapFeature, StarMap } from "../types.js" */

const MOST_LISTED = 50;

/**
 * Gives the view, which keeps its zoom and its choices from one answer of the server to the next.
 * @returns {(map: StarMap) => View}
 */
export function mapCard() {
  /** @type {MapState | undefined} */
  let state;
  /** @type {Properties | undefined} */
  let handlers;
  return (map) => {
    if (map.features.length === 0) return card("Map", empty("There is nothing in this game's space."));
    state ??= new MapState(map);
    handlers ??= gestures(state);
    state.follow(map);
    return card(
      "Map",
      h(
        "div.map",
        {},
        h("div.map-main", {}, steeringButtons(state), stage(state, handlers)),
        h("div.map-side", {}, finder(state), h("div.map-legend", {}, kindLegend(state), playerLegend(state))),
      ),
    );
  };
}

/**
 * @param {MapState} state
 * @param {Properties} handlers
 */
function stage(state, handlers) {
  return [
    h(
      "div.map-stage",
      {
        ...handlers,
        class: !state.camera.isFitted && "is-zoomed",
        // This role has a screen reader hand the arrow keys over.
        role: "application",
        tabindex: 0,
        "aria-label": "Star map",
        "aria-describedby": "map-help",
      },
      state.picture,
      highlights(state.camera, state.spot, state.chosen),
    ),
    h(
      "p.hint",
      { id: "map-help" },
      `The game after this turn.${state.space.wrap ? " It wraps around at the frame." : ""} `,
      "Click a place to see what is there. Zoom in, and drag to move. ",
      h(
        "span.map-keys",
        {},
        "Ctrl with the wheel zooms, as do + and −. Arrow keys move, Enter lists what is at the centre, and 0 fits.",
      ),
    ),
  ];
}

/**
 * The list says in words all that the picture shows.
 * @param {MapState} state
 */
function finder(state) {
  const { listed, chosen } = state;
  return h(
    "div.map-finder",
    {},
    textControl({ id: "map-find", label: "Find" }, state.query, (query) => state.find(query), {
      type: "search",
      placeholder: "A name, an id, or “ship 17”",
    }),
    h(
      "p.note",
      { role: "status" },
      listed && summary(state, listed.length),
      // A screen reader stays on the map, so it is told the first entry.
      listed?.[0] && h("span.unseen", {}, ` ${title(listed[0])}, ${details(state.map, listed[0])}`),
    ),
    listed?.[0] &&
      h(
        "ul.map-list",
        // A new list starts at its top.
        { key: JSON.stringify([state.query, state.spot]), "aria-label": "Features" },
        listed.slice(0, MOST_LISTED).map((feature) =>
          h(
            "li",
            {},
            button(
              [
                symbol(feature.kind, feature.owner),
                h("strong", {}, title(feature)),
                " ",
                h("span.note", {}, details(state.map, feature)),
              ],
              () => state.choose(feature),
              { "aria-current": feature === chosen?.feature },
            ),
          ),
        ),
      ),
  );
}

/**
 * @param {MapState} state
 * @param {number} count
 */
function summary({ spot }, count) {
  const found = count === 0 ? "Nothing" : counted(count, "feature");
  const rest = count > MOST_LISTED ? ` These are the first ${MOST_LISTED}.` : "";
  return `${found} ${spot ? `at (${spot.x}, ${spot.y})` : "found"}.${rest}`;
}

/**
 * @param {StarMap} map
 * @param {MapFeature} feature
 */
function details(map, feature) {
  return `${ownerName(map, feature.owner)}, at ${whereabouts(feature)}`;
}
