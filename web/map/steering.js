// Zooming, moving and pointing, by buttons, keys and the pointer.

import { h } from "../core/dom.js";
import { button } from "../parts/page.js";
import { Camera, SIDE } from "./camera.js";

/** @import { Properties } from "../core/dom.js" */
/** @import { Point } from "./space.js" */
/** @import { MapState } from "./state.js" */

/** A share of the view's width. It is less than twice the reach of Enter, so the cross can get at every feature. */
const KEY_STEP = 0.05;
const KEY_REACH = 0.04;
const BUTTON_STEP = 0.25;
/** In pixels. A press that moves no further than this is a click. */
const SLACK = 5;
const CLICK_REACH = 14;

/**
 * @typedef {object} Move
 * @property {string} name
 * @property {string} sign
 * @property {string[]} keys
 * @property {(camera: Camera, step: number) => Camera} go
 */
/** @type {Move[]} */
const MOVES = [
  { name: "Zoom in", sign: "+", keys: ["+", "="], go: (camera) => camera.zoomed(2) },
  { name: "Zoom out", sign: "−", keys: ["-"], go: (camera) => camera.zoomed(1 / 2) },
  { name: "Fit", sign: "Fit", keys: ["0"], go: (camera) => new Camera(camera.bounds) },
  { name: "Move left", sign: "←", keys: ["ArrowLeft"], go: (camera, step) => camera.moved(-step, 0) },
  { name: "Move up", sign: "↑", keys: ["ArrowUp"], go: (camera, step) => camera.moved(0, step) },
  { name: "Move down", sign: "↓", keys: ["ArrowDown"], go: (camera, step) => camera.moved(0, -step) },
  { name: "Move right", sign: "→", keys: ["ArrowRight"], go: (camera, step) => camera.moved(step, 0) },
];

/** @param {MapState} state */
export function steeringButtons(state) {
  const { camera } = state;
  return h(
    "div.buttons.map-buttons",
    {},
    MOVES.map(({ name, sign, go }) =>
      button(sign, () => state.look(go(state.camera, BUTTON_STEP)), {
        title: name,
        "aria-label": name,
        "aria-disabled": go(camera, BUTTON_STEP).equals(camera),
        "data-repeats": true,
      }),
    ),
    h(
      "span.note",
      { role: "status" },
      `${Math.round(camera.width)} ly wide, at (${Math.round(camera.centre.x)}, ${Math.round(camera.centre.y)})`,
    ),
  );
}

/**
 * The handlers for the element that holds the picture.
 * @param {MapState} state
 * @returns {Properties}
 */
export function gestures(state) {
  /** @type {{pointer: number, x: number, y: number, camera: Camera, isDrag: boolean} | null} */
  let press = null;

  /** @type {(event: MouseEvent, box: DOMRect) => Point} */
  const pointedAt = ({ clientX, clientY }, { left, top, width }) =>
    state.camera.toSpace({ x: ((clientX - left) / width) * SIDE, y: ((clientY - top) / width) * SIDE });

  return {
    onKey(event) {
      // With these, the keys zoom the page or go back in its history.
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const move = MOVES.find(({ keys }) => keys.includes(event.key));
      if (move) state.look(move.go(state.camera, KEY_STEP));
      else if (event.key === "Enter") state.inspect(state.camera.centre, KEY_REACH);
      else if (event.key === "Escape") state.find("");
      else return;
      event.preventDefault();
    },

    onWheel(event, element) {
      // The wheel alone scrolls the page. A pinch on a touchpad comes as the wheel with Ctrl.
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const turn = Math.min(Math.max(-event.deltaY / 100, -0.5), 0.5);
      state.look(state.camera.zoomed(2 ** turn, pointedAt(event, element.getBoundingClientRect())));
    },

    onPointer(event, element) {
      if (event.type === "pointerdown" && event.isPrimary && event.button === 0) {
        press = { pointer: event.pointerId, x: event.clientX, y: event.clientY, camera: state.camera, isDrag: false };
        element.setPointerCapture(event.pointerId);
      }
      if (press?.pointer !== event.pointerId) return;
      const box = element.getBoundingClientRect();
      if (event.type === "pointermove") {
        const [right, down] = [event.clientX - press.x, event.clientY - press.y];
        press.isDrag ||= Math.hypot(right, down) > SLACK;
        if (press.isDrag && !press.camera.isFitted)
          state.look(press.camera.moved(-right / box.width, down / box.width));
      } else if (event.type !== "pointerdown") {
        if (event.type === "pointerup" && !press.isDrag) state.inspect(pointedAt(event, box), CLICK_REACH / box.width);
        press = null;
      }
    },
  };
}
