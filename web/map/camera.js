// Which part of space the map shows.

/** @import { Box, Point } from "./space.js" */

/** The side of the square picture, in its own units. */
export const SIDE = 1000;

/** The least width of the view, in light years. */
const CLOSEST = 40;
/** The room around a fitted map keeps the marks at its edge whole. */
const MARGIN = 1.05;

/** A camera never changes, so a drawing made for one stays good for as long as that one is in use. */
export class Camera {
  /**
   * Without a centre and a width it shows all of the bounds, and it never strays from them.
   * @param {Box} bounds
   * @param {Point} [centre]
   * @param {number} [width] In light years.
   */
  constructor(bounds, centre = { x: 0, y: 0 }, width = Infinity) {
    const { left, bottom, right, top } = bounds;
    const widest = Math.max(right - left, top - bottom, CLOSEST) * MARGIN;
    this.bounds = bounds;
    this.width = clamp(width, CLOSEST, widest);
    this.zoom = widest / this.width;
    /** The picture's units in a light year. */
    this.scale = SIDE / this.width;
    this.centre = this.isFitted
      ? { x: (left + right) / 2, y: (bottom + top) / 2 }
      : { x: clamp(centre.x, left, right), y: clamp(centre.y, bottom, top) };
  }

  get isFitted() {
    return this.zoom < 1.001;
  }

  /** @param {Camera} other */
  equals({ centre, width }) {
    return width === this.width && centre.x === this.centre.x && centre.y === this.centre.y;
  }

  /**
   * In space y grows upward, and in the picture downward.
   * @param {Point} point
   */
  toPicture({ x, y }) {
    return { x: SIDE / 2 + (x - this.centre.x) * this.scale, y: SIDE / 2 - (y - this.centre.y) * this.scale };
  }

  /** @param {Point} point */
  toSpace({ x, y }) {
    return { x: this.centre.x + (x - SIDE / 2) / this.scale, y: this.centre.y - (y - SIDE / 2) / this.scale };
  }

  /**
   * @param {Point} point
   * @param {number} [radius]
   */
  sees({ x, y }, radius = 0) {
    return Math.max(Math.abs(x - this.centre.x), Math.abs(y - this.centre.y)) <= this.width / 2 + radius;
  }

  /**
   * @param {number} factor
   * @param {Point} [anchor] Stays where it is in the picture.
   */
  zoomed(factor, anchor = this.centre) {
    const { width } = new Camera(this.bounds, this.centre, this.width / factor);
    const share = width / this.width;
    const { x, y } = this.centre;
    const centre = { x: anchor.x + (x - anchor.x) * share, y: anchor.y + (y - anchor.y) * share };
    return new Camera(this.bounds, centre, width);
  }

  /**
   * Both are shares of the view's width.
   * @param {number} right
   * @param {number} up
   */
  moved(right, up) {
    const { x, y } = this.centre;
    return new Camera(this.bounds, { x: x + right * this.width, y: y + up * this.width }, this.width);
  }

  /**
   * The same view of a game that has changed.
   * @param {Box} bounds
   */
  within(bounds) {
    return this.isFitted ? new Camera(bounds) : new Camera(bounds, this.centre, this.width);
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
