// What the user has chosen on the map. It outlasts each new answer of the server.

import { redraw } from "../core/redraw.js";
import { Camera } from "./camera.js";
import { identity, inListOrder, matching } from "./features.js";
import { picture } from "./picture.js";
import { featuresAt, snapped, spaceOf } from "./space.js";

/** @import { MapFeature, MapKind, StarMap } from "../types.js" */
/** @import { Point } from "./space.js" */

/** The width of the view around a feature that is chosen from a list, in light years. */
const SURROUNDINGS = 500;

export class MapState {
  /** @type {ReadonlySet<MapKind>} */
  hidden = new Set();
  /** @type {number | null} */
  player = null;
  query = "";
  /** @type {Point | null} */
  spot = null;
  /** @type {string | null} */
  #chosen = null;
  // The whole page is drawn again at each change, and these go over every feature.
  #shown = remembering((/** @type {MapState["space"]} */ space, /** @type {MapState["hidden"]} */ hidden) =>
    space.placed.filter(({ feature }) => !hidden.has(feature.kind)),
  );
  #picture = remembering(picture);
  #matching = remembering(matching);
  #featuresAt = remembering(featuresAt);
  #inListOrder = remembering(inListOrder);

  /** @param {StarMap} map */
  constructor(map) {
    this.map = map;
    this.space = spaceOf(map);
    this.camera = new Camera(this.space.bounds);
  }

  /** @param {StarMap} map */
  follow(map) {
    if (map === this.map) return;
    this.map = map;
    this.space = spaceOf(map);
    this.camera = this.camera.within(this.space.bounds);
  }

  get shown() {
    return this.#shown(this.space, this.hidden);
  }

  get picture() {
    return this.#picture(this.shown, this.space.wrap, this.camera, this.player);
  }

  /** What fits the query or lies at the spot, or null if nothing was asked. */
  get listed() {
    if (this.query.trim()) return this.#inListOrder(this.#matching(this.map.features, this.query));
    return this.spot && this.#inListOrder(this.#featuresAt(this.shown, this.spot));
  }

  get chosen() {
    return this.#chosen === null ? undefined : this.shown.find(({ feature }) => identity(feature) === this.#chosen);
  }

  /** @param {Camera} camera */
  look(camera) {
    this.camera = camera;
    redraw();
  }

  /**
   * @param {MapKind} kind
   * @param {boolean} isShown
   */
  show(kind, isShown) {
    this.hidden = new Set(isShown ? [...this.hidden].filter((other) => other !== kind) : [...this.hidden, kind]);
    redraw();
  }

  /** @param {number | null} player */
  singleOut(player) {
    this.player = player;
    redraw();
  }

  /** @param {string} query */
  find(query) {
    [this.query, this.spot, this.#chosen] = [query, null, null];
    redraw();
  }

  /**
   * @param {Point} point
   * @param {number} reach A share of the view's width.
   */
  inspect(point, reach) {
    [this.query, this.spot, this.#chosen] = ["", snapped(this.shown, point, reach * this.camera.width), null];
    redraw();
  }

  /** @param {MapFeature} feature */
  choose(feature) {
    this.#chosen = identity(feature);
    const centre = this.space.placed.find((placed) => placed.feature === feature)?.points[0];
    const width = Math.max(Math.min(this.camera.width, SURROUNDINGS), 2.5 * feature.radius);
    this.camera = new Camera(this.space.bounds, centre, width);
    this.show(feature.kind, true);
  }
}

/**
 * Gives the last result again for as long as the arguments are the same.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...given: Arguments) => Result} work
 * @returns {(...given: Arguments) => Result}
 */
function remembering(work) {
  /** @type {{given: Arguments, result: Result} | undefined} */
  let last;
  return (...given) => {
    if (!last?.given.every((value, index) => value === given[index])) last = { given, result: work(...given) };
    return last.result;
  };
}
