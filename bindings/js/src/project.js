import { requireObject, requireOptions, requireText, seedInJson, seedOf } from "./arguments.js";
import { encode } from "./json.js";
import { layerOf, load, loadedOf, loadFolder, register } from "./loading.js";
import { ask, enter, Handle } from "./module.js";
import { Session } from "./session.js";
import { World } from "./world.js";

/** @import * as T from "../web/types.js" */
/** @import { Argument, Arguments } from "./commands.js" */
/** @import { Loaded, LoadOptions, Sources } from "./loading.js" */

/** A loaded and checked set of rules. It never changes, and any number of worlds can live by it. */
export class Project {
  /**
   * Projects come from `Project.fromSources`, `Project.shipped` and `Project.load`.
   * @private
   * @param {Loaded} loaded
   */
  constructor(loaded) {
    register(this, loaded);
    const summary = this.#ask({ summary: {} });
    /** @readonly @type {readonly string[]} The ids of its frameworks. */
    this.frameworks = summary.frameworks;
    /** @readonly @type {readonly string[]} */
    this.catalogues = summary.catalogues;
    /** @readonly @type {readonly string[]} The paths of its templates. */
    this.templates = summary.templates;
    /** @readonly @type {readonly string[]} The names of the layers beneath it, lowest first. */
    this.layers = summary.layers;
    /** @readonly @type {string | null} It is `null` for the rules' own. */
    this.language = summary.language;
    /** @readonly @type {readonly string[]} Those that it has translations for. */
    this.languages = summary.languages;
    /** @readonly @type {readonly T.DiagnosticView[]} */
    this.warnings = summary.warnings;
    /** @readonly */
    this.limits = loaded.limits;
  }

  /**
   * Loads files that are in memory.
   * @param {Sources} sources
   * @param {LoadOptions & {layers?: Record<string, Sources>}} [options] `layers` has the folders that `uses` leads to,
   *   each by its way from the project, such as `../base`.
   */
  static fromSources(sources, options = {}) {
    const { layers = {}, ...rest } = requireObject(options, "options");
    const found = new Map([[".", layerOf(sources, "sources")]]);
    for (const [address, files] of Object.entries(requireObject(layers, "layers"))) {
      found.set(address, layerOf(files, address));
    }
    /** @param {string} address */
    const missing = (address) => ({ code: "layer.missing", message: `the option \`layers\` has no \`${address}\`` });
    return new Project(load((address) => found.get(address) ?? missing(address), rest));
  }

  /**
   * Loads one of the `shippedSets()`.
   * @param {string} name
   * @param {LoadOptions} [options]
   */
  static shipped(name, options = {}) {
    const shipped = requireText(name, "name");
    return new Project(load(() => ({ shipped }), options));
  }

  /**
   * Loads a folder, with the layers that it uses. Only Node can do that.
   * @param {string | {href: string}} folder A path, or a `file:` URL.
   * @param {LoadOptions} [options]
   */
  static load(folder, options = {}) {
    return new Project(loadFolder(folder, options));
  }

  /** @param {{seed?: number | bigint}} [options] The same seed and commands give the same dice everywhere. */
  newWorld(options = {}) {
    const seed = seedOf(requireOptions(options, ["seed"]).seed);
    return new World(this, Session.empty(loadedOf(this).handle, seed));
  }

  /** @param {string} text What `world.save()` or the command has written. */
  openWorld(text) {
    return new World(this, Session.open(loadedOf(this).handle, requireText(text, "text")));
  }

  /**
   * Runs its scenarios.
   * @param {{filter?: string, seed?: number | bigint, withUsed?: boolean}} [options] `withUsed` adds those of its layers.
   * @returns {T.TestView}
   */
  test(options = {}) {
    const { filter = "", seed = 0, withUsed = false } = requireOptions(options, ["filter", "seed", "withUsed"]);
    return this.#ask({ test: { filter: requireText(filter, "filter"), seed: seedInJson(seed), withUsed } });
  }

  /** @returns {T.ProjectView} Its frameworks, and all that `rulekeeper check` finds. */
  view() {
    return this.#ask({ view: {} });
  }

  /**
   * @param {string} id
   * @returns {T.FrameworkView}
   */
  framework(id) {
    return this.#ask({ framework: { id: requireText(id, "id") } });
  }

  /**
   * @param {string} id
   * @param {Argument} [key] Only the row with this key.
   * @returns {T.CatalogueView}
   */
  catalogue(id, key) {
    return this.#ask({ catalogue: { id: requireText(id, "id"), key } });
  }

  /** @returns {T.SourceView[]} Its files, and those of its layers. */
  sources() {
    return this.#ask({ sources: {} });
  }

  /**
   * All that a template can say, with the odds.
   * @param {string} template Its text.
   * @param {Arguments} [values]
   * @param {{seed?: number | bigint}} [options] It draws the samples, where there are too many texts to list.
   * @returns {T.TextView}
   */
  preview(template, values = {}, options = {}) {
    const seed = seedInJson(requireOptions(options, ["seed"]).seed);
    return this.#ask({
      preview: { text: requireText(template, "template"), values: requireObject(values, "values"), seed },
    });
  }

  /**
   * The same rules, with views, names and refusals in one of its `languages`.
   * @param {string} language
   */
  inLanguage(language) {
    requireText(language, "language");
    const loaded = loadedOf(this);
    const make = () => {
      const original = loaded.handle.native;
      return enter(() => original.inLanguage(language));
    };
    return new Project({ ...loaded, handle: new Handle(make(), make) });
  }

  /**
   * A text that a rule has worked out, in the project's language.
   * @param {string} text
   * @returns {string}
   */
  translate(text) {
    return this.#ask({ translate: { text: requireText(text, "text") } });
  }

  /** @returns {Record<string, string>} Rulekeeper's own words in the project's language, by their English. */
  phrases() {
    return this.#ask({ phrases: {} });
  }

  /** Gives back its memory once its worlds have. The garbage collector does that too, but never during a loop. */
  free() {
    loadedOf(this).handle.free();
  }

  /** @param {object} request One of `native/project.rs`. */
  #ask(request) {
    const [project, json] = [loadedOf(this).handle.native, encode(request)];
    return ask(() => project.respond(json));
  }
}
