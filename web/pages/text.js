import { api } from "../core/api.js";
import { desk, EXAMPLE, keepDesk } from "../core/desk.js";
import { h } from "../core/dom.js";
import { asFailure } from "../core/failure.js";
import { project } from "../core/project.js";
import { redraw } from "../core/redraw.js";
import { Remote } from "../core/remote.js";
import { percent } from "../core/words.js";
import { controlId, labelled, selectControl, textControl } from "../forms/controls.js";
import { diagnosticView } from "../parts/diagnostics.js";
import { openDialog } from "../parts/dialog.js";
import { marked } from "../parts/marks.js";
import { tellFailure } from "../parts/notice.js";
import { bar, button, card, empty, loadState, pageHead } from "../parts/page.js";

/** @import { View } from "../core/dom.js" */
/** @import { Page } from "../core/routes.js" */
/** @import { TextView } from "../types.js" */

const CONTEXTS = ["general", "incident", "alarm"];
/** The server lists so many outputs at a time. */
const OUTPUTS_PER_PAGE = 200;

/** How many likelier outputs come before those on show. */
let skipped = 0;
/** @type {string[]} The names that the text asked for when it last had no syntax error. */
let placeholders = [];

const preview = new Remote(async () => {
  const { text, context } = desk;
  const skip = skipped;
  const answer = await api.text({ text, values: Object.fromEntries(desk.values), context: context || undefined, skip });
  if (answer.count !== null || answer.placeholders.length > 0) placeholders = answer.placeholders;
  return { text, skip, ...answer };
});

/** @param {Partial<typeof desk>} change */
function update(change) {
  Object.assign(desk, change);
  keepDesk();
  showOutputsAfter(0);
}

/** @param {number} count */
function showOutputsAfter(count) {
  skipped = count;
  void preview.load();
  redraw();
}

/** @param {string} path */
async function read(path) {
  // A text area has only line feeds.
  return path ? (await api.source(path)).text.replace(/\r\n?/g, "\n") : EXAMPLE;
}

/** @param {string} path */
async function open(path) {
  const text = await read(path);
  const context = CONTEXTS.find((name) => path.endsWith(`.${name}.text`)) ?? desk.context;
  update({ path, text, saved: text, context });
}

/**
 * Asks first if that would take away what was typed here.
 * @param {string} path
 */
function startFrom(path) {
  if (desk.text === desk.saved || desk.text.trim() === "") {
    open(path).catch((/** @type {unknown} */ error) => {
      tellFailure(asFailure(error));
    });
    return;
  }
  // This puts the menu back until the question is answered.
  redraw();
  openDialog({
    title: "Replace your text?",
    confirm: "Replace",
    body: () => h("p", {}, "What you have typed here is in no file, and would be lost."),
    async submit() {
      await open(path);
      return () => {};
    },
  });
}

/** Follows the file, unless that would take away what was typed here. */
async function refresh() {
  const { path } = desk;
  const saved = await read(path).catch((/** @type {unknown} */ error) => void asFailure(error));
  if (saved === undefined || path !== desk.path || saved === desk.saved) showOutputsAfter(skipped);
  else update({ saved, text: desk.text === desk.saved ? saved : desk.text });
}

/** @returns {Page} */
export function textPage() {
  return {
    title: () => "Spezialtext",
    refresh,
    view: () => [
      pageHead("Spezialtext", "All that a template can say, as you type. Nothing here changes a file."),
      h("div.halves", {}, templateCard(), outputsCard(), valuesCard()),
    ],
  };
}

function templateCard() {
  const templates = (project.value?.templates ?? []).map((path) => ({ id: path, name: path.replace(/^rules\//, "") }));
  const contexts = [{ id: "", name: "None" }, ...CONTEXTS.map((id) => ({ id, name: id }))];
  const diagnostics = preview.value?.diagnostics ?? [];
  // Marks for an older text would sit on the wrong letters.
  const marks = preview.value?.text === desk.text ? diagnostics : [];
  const hint = desk.path && desk.text !== desk.saved && "Changed here, and not in the file.";
  return card(
    "Template",
    h(
      "div.controls",
      {},
      selectControl(
        { id: "template", label: "Start from" },
        [{ id: "", name: "An example" }, ...templates],
        desk.path,
        startFrom,
      ),
      selectControl({ id: "context", label: "Context" }, contexts, desk.context, (context) => update({ context })),
    ),
    labelled({ id: "text", label: "Text", hint }, (properties) =>
      // A text area cannot mark its text, so a copy behind it does, and gives it its height.
      h(
        "div.editor",
        {},
        h(
          "pre",
          { "aria-hidden": true },
          desk.text.split("\n").map((line, index) => [
            marked(
              line,
              marks.filter((mark) => mark.line === index + 1),
            ),
            "\n",
          ]),
          " ",
        ),
        h("textarea", {
          ...properties,
          spellcheck: "false",
          autocapitalize: "off",
          value: desk.text,
          onInput: (text) => update({ text }),
        }),
      ),
    ),
    h(
      "div.diagnostics",
      { "aria-live": "polite" },
      diagnostics.map((diagnostic) => {
        const place = diagnostic.line ? `Line ${diagnostic.line}, column ${diagnostic.column}: ` : "";
        return diagnosticView({ ...diagnostic, message: place + diagnostic.message }, { inPlace: true });
      }),
    ),
  );
}

/**
 * A field starts with the context's sample. Once the user has set it, it counts even if it is empty.
 * @param {string} name
 */
function valueControl(name) {
  const isSet = desk.values.has(name);
  const text = desk.values.get(name) ?? String(preview.value?.values[name] ?? "");
  const set = (/** @type {string} */ value) => update({ values: desk.values.set(name, value) });
  const reset = () => {
    desk.values.delete(name);
    update({});
  };
  const hint = isSet
    ? button("Reset", reset, { class: "quiet", "aria-label": `Reset ${name}` })
    : button("Make empty", () => set(""), { class: "quiet", "aria-label": `Make ${name} empty` });
  return textControl({ id: `value-${name}`, label: name, hint }, text, set, {
    placeholder: isSet ? "(empty)" : "(not set)",
  });
}

function valuesCard() {
  const used = [...new Set([...placeholders, ...desk.added])].sort();
  const known = new Set([...Object.keys(preview.value?.values ?? {}), ...desk.values.keys()]);
  const unused = [...known].filter((name) => !used.includes(name)).sort();
  return card(
    "Values",
    used.length > 0 && h("p.note", {}, "A value that is not set comes from the context."),
    used.length > 0 ? h("div.controls.values", {}, used.map(valueControl)) : empty("The text asks for no value."),
    unused.length > 0 &&
      h(
        "details.more",
        {},
        h("summary", {}, `${unused.length} more that the text does not name`),
        h("div.controls.values", {}, unused.map(valueControl)),
      ),
    h(
      "form.inline-form",
      { onSubmit: addValue },
      textControl({ id: "new-value", label: "Another value’s name" }, desk.newName, (name) => (desk.newName = name)),
      h("button", {}, "Add"),
    ),
  );
}

function addValue() {
  const name = desk.newName.trim();
  if (!name) return;
  update({ added: desk.added.add(name), newName: "" });
  document.getElementById(controlId(`value-${name}`))?.focus();
}

function outputsCard() {
  return card("Outputs", loadState(preview), !preview.failure && preview.value && outputs(preview.value));
}

/** @param {TextView & {skip: number}} answer */
function outputs({ count, exact, outputs: listed, samples, skip }) {
  if (count === null) return empty("None until the error is mended.");
  const total = `${exact ? "" : "At most "}${BigInt(count).toLocaleString("en")} different ${count === "1" ? "text" : "texts"}`;
  const likeliest = listed[0]?.share ?? 1;
  const line = (/** @type {string} */ text) => h("span.said", {}, text || h("span.note", {}, "(nothing)"));
  const hasPages = listed.length > 0 && BigInt(count) > listed.length;
  const last = skip + listed.length;
  /** @type {(label: string, to: number, isPossible: boolean) => View} */
  const turn = (label, to, isPossible) =>
    button(label, () => showOutputsAfter(to), { "aria-disabled": !isPossible, "data-repeats": true });
  return [
    h(
      "p.note",
      { role: "status" },
      total,
      listed.length === 0 && ", too many to list. Some samples:",
      hasPages && `, the likeliest first. These are ${skip + 1} to ${last}.`,
    ),
    hasPages &&
      h(
        "div.buttons",
        {},
        turn("Previous", skip - OUTPUTS_PER_PAGE, skip > 0),
        turn("Next", last, BigInt(count) > last),
      ),
    h(
      "ul.outputs",
      {},
      listed.map(({ text, odds, share }) =>
        h("li", {}, line(text), h("span.odds", {}, h("strong", {}, odds), percentOf(odds), bar(share / likeliest))),
      ),
      samples.map((text) => h("li", {}, line(text))),
    ),
  ];
}

/** @param {string} fraction */
function percentOf(fraction) {
  const [ways = "0", all = "1"] = fraction.split("/");
  return percent(BigInt(ways), BigInt(all));
}
