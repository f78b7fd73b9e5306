// Asks what real dice show.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { show } from "../core/words.js";
import { textControl } from "../forms/controls.js";
import { askInPrompt } from "./prompt.js";
import { soFar } from "./so-far.js";

/** @import { MissingFace } from "../types.js" */

/**
 * @param {MissingFace} missing
 * @param {number[]} earlier The faces that this step has been given already.
 * @param {number[]} [refused] What was typed for this die before, and did not fit the step.
 * @returns {Promise<number[] | null>} The new faces, or nothing if the user cancels.
 */
export function askFaces(missing, earlier, refused) {
  const { notation, label, rolls } = missing;
  const range = { min: show(missing.min), max: show(missing.max) };
  let text = refused?.join(" ") ?? "";
  let problem = refused && phrase("These faces do not fit. There are too many, or one is not on its die.");
  const hint = phrase("The next die shows {min} to {max}. Type several with spaces, in the order thrown.", range);
  return askInPrompt((/** @type {(faces: number[]) => void} */ reply) => ({
    lead: label ?? phrase("Real dice"),
    title: phrase("Roll {dice}", { dice: notation }),
    body: [
      soFar(rolls),
      earlier.length > 0 && h("p.note", {}, phrase("Typed so far: {faces}", { faces: earlier.map(show).join(" ") })),
      h(
        "div",
        { "aria-live": "polite" },
        textControl(
          { id: "faces", label: phrase("Faces"), hint, problems: problem ? [problem] : [] },
          text,
          (typed) => (text = typed),
          { autofocus: true, class: "typed-faces" },
        ),
      ),
    ],
    buttons: h("button.primary", {}, phrase("Go on")),
    onSubmit() {
      const faces = parseFaces(text);
      const [first] = faces ?? [];
      if (!faces || first === undefined) problem = phrase("Type whole numbers, with spaces between them.");
      else if (first < missing.min || first > missing.max) problem = phrase("This die shows {min} to {max}.", range);
      else return reply(faces);
      redraw();
    },
  }));
}

/** @param {string} text */
function parseFaces(text) {
  const words = text.replaceAll("−", "-").match(/[^\s,;]+/g) ?? [];
  return words.every((word) => /^[+-]?\d{1,15}$/.test(word)) ? words.map(Number) : null;
}
