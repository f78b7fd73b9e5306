// Why a value is what it is. The panel stays open beside the sheet and follows each change.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { rememberFocus } from "../core/focus.js";
import { phrase, spokenLanguage } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { Remote } from "../core/remote.js";
import { show } from "../core/words.js";
import { prose, sourceLink } from "../parts/diagnostics.js";
import { button, loadState } from "../parts/page.js";
import { Excerpts } from "./excerpts.js";

/** @import { View } from "../core/dom.js" */
/** @import { Vocabulary } from "../core/vocabulary.js" */
/** @import { Explanation } from "../types.js" */

/** @typedef {{element: string, field: string, row?: string}} Subject */
/** @typedef {{subject: Subject, label: string, root: Explanation | null}} Asked */
/** @typedef {{toggled: Set<string>, excerpts: Excerpts, words: Vocabulary}} Drawing `toggled` has the paths that the user has folded or unfolded. */

/** Rules deeper than this start folded, and are drawn only when they are unfolded. */
const OPEN_DEPTH = 1;

export class Why {
  #world;
  #excerpts = new Excerpts();
  /** @type {{subject: Subject, label: string, language: string | null, tree: Remote<Explanation>, toggled: Set<string>, restoreFocus: () => void} | null} */
  #asked = null;

  /** @param {string} world */
  constructor(world) {
    this.#world = world;
  }

  /**
   * What a click on a field does. Only the field knows its label, so after a change of language the open panel takes
   * its title from here anew.
   * @param {Subject} subject
   * @param {string} label
   */
  opener(subject, label) {
    if (this.#asked && this.isAbout(subject) && this.#asked.language !== spokenLanguage()) {
      this.#asked.label = label;
      this.#asked.language = spokenLanguage();
    }
    return () => this.#open(subject, label);
  }

  /**
   * @param {Subject} subject
   * @param {string} label
   */
  #open(subject, label) {
    const tree = new Remote(() => api.explain(this.#world, subject));
    this.#asked = {
      subject,
      label,
      language: spokenLanguage(),
      tree,
      toggled: new Set(),
      restoreFocus: rememberFocus(),
    };
    void tree.load();
    redraw();
    // On a phone the panel would cover the number that it explains.
    document.activeElement?.closest("button")?.scrollIntoView({ block: "nearest" });
    document.getElementById("why")?.focus({ preventScroll: true });
  }

  close() {
    const closed = this.#asked;
    this.#asked = null;
    redraw();
    closed?.restoreFocus();
  }

  /** @param {Subject} subject */
  isAbout({ field, row }) {
    return this.#asked?.subject.field === field && this.#asked.subject.row === row;
  }

  refresh() {
    this.#excerpts.refresh();
    return this.#asked?.tree.load();
  }

  /**
   * @param {Vocabulary} words
   * @param {(asked: Asked) => View} preface What the sheet has to say and to offer about the field.
   */
  view(words, preface) {
    if (!this.#asked) return null;
    const { subject, label, tree, toggled } = this.#asked;
    const root = tree.failure ? null : tree.value;
    return h(
      "aside.card.why",
      { id: "why", tabindex: -1, "aria-label": phrase("Why {label}", { label }) },
      h(
        "header",
        {},
        h("h2", {}, h("span.label", {}, phrase("Why")), label),
        button("×", () => this.close(), { class: "close", "aria-label": phrase("Close the explanation") }),
      ),
      preface({ subject, label, root }),
      loadState(tree),
      root && h("ul.tree", {}, nodeView(root, [], { toggled, excerpts: this.#excerpts, words })),
    );
  }
}

/**
 * @param {Explanation} node
 * @param {number[]} path
 * @param {Drawing} drawing
 * @returns {View}
 */
function nodeView(node, path, drawing) {
  const { name, value, kind, status, reason, until, parts } = node;
  const { toggled, excerpts, words } = drawing;
  const id = path.join();
  // A modifier's contributions are what people come for.
  const isOpen = (path.length < OPEN_DEPTH || kind === "modifier") !== toggled.has(id);
  const toggle = () => {
    if (!toggled.delete(id)) toggled.add(id);
    redraw();
  };
  const isSetAside = status === "suppressed" || status === "inactive";
  const sign = kind === "contribution" && typeof value === "number" && value > 0 ? "+" : "";
  return h(
    "li",
    { class: isSetAside && "is-set-aside" },
    h(
      "div.node",
      {},
      parts.length > 0 &&
        path.length > 0 &&
        button(null, toggle, {
          class: "twisty",
          "aria-expanded": isOpen,
          "aria-label":
            parts.length === 1
              ? phrase("1 part of {name}", { name })
              : phrase("{count} parts of {name}", { count: parts.length, name }),
        }),
      h(
        "p.node-head",
        {},
        h("span.node-name", { class: kind !== "contribution" && kind !== "entry" && "mono" }, name),
        tagOf(node),
        // An entry's value is only the id that goes with its name, and a conditional amount is in its reason.
        kind !== "entry" && status !== "conditional" && h("strong.node-value", {}, sign, valueInWords(node, words)),
      ),
      h("p.node-reason", {}, prose(reason), " ", sourceLink(node, { short: true })),
      until && h("p.node-until", {}, prose(until)),
      // A rule shows its lines with its parts, so that a folded tree stays short.
      (kind === "rule" ? isOpen || parts.length === 0 : path.length === 0) && excerpts.view(node),
    ),
    isOpen &&
      parts.length > 0 &&
      h(
        "ul",
        {},
        parts.map((part, index) => nodeView(part, [...path, index], drawing)),
      ),
  );
}

/** @param {Explanation} node */
function tagOf({ kind, status }) {
  if (kind === "pin") return h("span.tag.warning", {}, phrase("pinned"));
  if (status === "suppressed") return h("span.tag", {}, phrase("suppressed"));
  if (status === "inactive") return h("span.tag", {}, phrase("inactive"));
  return status === "conditional" && h("span.tag", {}, phrase("conditional"));
}

/**
 * The fight and lists hold elements, which a player knows by name.
 * @param {Explanation} node
 * @param {Vocabulary} words
 */
function valueInWords({ kind, value }, words) {
  return kind === "play" || kind === "list" ? words.value(value) : show(value);
}
