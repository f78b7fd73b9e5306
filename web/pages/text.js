import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { asFailure } from "../core/failure.js";
import { project } from "../core/project.js";
import { redraw } from "../core/redraw.js";
import { Remote } from "../core/remote.js";
import { percent } from "../core/words.js";
import { controlId, labelled, selectControl, textControl } from "../forms/controls.js";
import { diagnosticView } from "../parts/diagnostics.js";
import { marked } from "../parts/marks.js";
import { tellFailure } from "../parts/notice.js";
import { bar, card, empty, loadState, pageHead } from "../parts/page.js";

/** @import { Page } from "../core/routes.js" */
/** @import { TextView } from "../types.js" */

const CONTEXTS = ["general", "incident", "alarm"];
const EXAMPLE =
  "(|Guten {tageszeit}, )hier ist die {leitstelle_begriff} {leitstelle_name}.\n (Was ist passiert?|Wo genau sind Sie?)";

/** It outlives the page, so that a look at another one loses nothing. */
const desk = {
  path: "",
  /** The file's text, to tell whether the user has changed it. */
  saved: EXAMPLE,
  text: EXAMPLE,
  context: "general",
  /** @type {Map<string, string>} */
  values: new Map(),
  /** @type {Set<string>} The values that were added by name. */
  added: new Set(),
  newName: "",
};

const preview = new Remote(async () => {
  const { text, context } = desk;
  const values = Object.fromEntries([...desk.values].filter(([, value]) => value !== ""));
  return { text, ...(await api.text({ text, values, context: context || undefined })) };
});

/** @param {Partial<typeof desk>} change */
function update(change) {
  Object.assign(desk, change);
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
  update({ path });
  try {
    const text = await read(path);
    const context = CONTEXTS.find((name) => path.endsWith(`.${name}.text`)) ?? desk.context;
    if (desk.path === path) update({ text, saved: text, context });
  } catch (error) {
    tellFailure(asFailure(error));
  }
}

/** Follows the file, unless that would take away what was typed here. */
async function refresh() {
  const { path } = desk;
  const saved = await read(path).catch((/** @type {unknown} */ error) => void asFailure(error));
  update(
    saved === undefined || path !== desk.path ? {} : { saved, text: desk.text === desk.saved ? saved : desk.text },
  );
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
        open,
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

function valuesCard() {
  const known = preview.value?.values ?? {};
  const lacking = (preview.value?.diagnostics ?? [])
    .filter(({ code }) => code === "unknown-placeholder")
    .flatMap(({ excerpt }) => /[^\s{},]+/.exec(`${excerpt?.marked ?? ""}${excerpt?.after ?? ""}`)?.[0] ?? []);
  const names = [...new Set([...Object.keys(known), ...desk.values.keys(), ...desk.added, ...lacking])].sort();
  const mentioned = new Set([...desk.added, ...[...desk.text.matchAll(/\{\s*([^\s{},]+)/g)].map((match) => match[1])]);
  const [used, unused] = [names.filter((name) => mentioned.has(name)), names.filter((name) => !mentioned.has(name))];
  /** @param {string} name */
  const control = (name) =>
    textControl(
      { id: `value-${name}`, label: name },
      desk.values.get(name) ?? "",
      (value) => update({ values: desk.values.set(name, value) }),
      { placeholder: String(known[name] ?? "") },
    );
  return card(
    "Values",
    used.length > 0 && h("p.note", {}, "A field that is left empty takes the context’s sample."),
    used.length > 0 ? h("div.controls.values", {}, used.map(control)) : empty("The text asks for no value."),
    unused.length > 0 &&
      h(
        "details.more",
        {},
        h("summary", {}, `${unused.length} more that the text does not name`),
        h("div.controls.values", {}, unused.map(control)),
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
  return card("Outputs", loadState(preview), preview.value && outputs(preview.value));
}

/** @param {TextView} answer */
function outputs({ count, exact, outputs: listed, samples }) {
  if (count === null) return empty("None until the error is mended.");
  const total = `${exact ? "" : "At most "}${BigInt(count).toLocaleString("en")} different ${count === "1" ? "text" : "texts"}`;
  const likeliest = listed[0]?.share ?? 1;
  const line = (/** @type {string} */ text) => h("span.said", {}, text || h("span.note", {}, "(nothing)"));
  return [
    h(
      "p.note",
      { role: "status" },
      total,
      listed.length === 0
        ? ", too many to list. Some samples:"
        : BigInt(count) > listed.length && `, of which these ${listed.length} are the likeliest`,
    ),
    h(
      "ul.outputs",
      {},
      listed.map(({ text, odds, share }) =>
        h("li", {}, line(text), h("span.odds", {}, h("strong", {}, odds), percent(share), bar(share / likeliest))),
      ),
      listed.length === 0 && samples?.map((text) => h("li", {}, line(text))),
    ),
  ];
}
