// From files and options to a project in the module.

import { Files, NativeProject } from "../wasm/rulekeeper.js";
import { requireFunction, requireObject, requireOptions } from "./arguments.js";
import { callFunction, print, repeating } from "./callbacks.js";
import { encode } from "./json.js";
import { limitsOf } from "./limits.js";
import { enter, Handle } from "./module.js";

/** @import { Limits } from "./limits.js" */

/** @typedef {Record<string, string | Uint8Array>} Sources The contents of files by their paths. */
/**
 * @typedef {object} LoadOptions
 * @property {Partial<Limits>} [limits]
 * @property {Record<string, (...values: any[]) => unknown>} [functions] Scripts call each with `length` arguments.
 * @property {(text: string) => void} [onPrint] Receives what scripts `print`.
 */
/** @typedef {{files: Map<string, Uint8Array>} | {shipped: string} | {code: string, message: string}} Layer */
/** @typedef {(address: string, limits: Limits) => Layer} Finder Gives a folder that `uses` names, or for `.` the project. */
/**
 * @typedef {object} Loaded
 * @property {Handle<NativeProject>} handle
 * @property {Readonly<Limits>} limits
 * @property {Map<string, Layer>} layers By address, all that was found.
 */

/**
 * It copies the contents, so that the caller may change them.
 * @param {Sources} sources
 * @param {string} name
 * @returns {Layer}
 */
export function layerOf(sources, name) {
  const files = new Map();
  for (const [path, contents] of Object.entries(requireObject(sources, name))) {
    if (typeof contents === "string") files.set(path, new TextEncoder().encode(contents));
    else if (contents instanceof Uint8Array) files.set(path, new Uint8Array(contents));
    else throw new TypeError(`the file \`${path}\` must be a string or a Uint8Array`);
  }
  return { files };
}

/** @param {Layer} layer */
function toNative(layer) {
  if ("shipped" in layer) return Files.shipped(layer.shipped);
  if ("code" in layer) return Files.failing(layer.code, layer.message);
  const files = Files.empty();
  for (const [path, contents] of layer.files) files.insert(path, contents);
  return files;
}

/**
 * @param {Finder} find It must not throw.
 * @param {LoadOptions} options
 * @returns {Loaded}
 */
export function load(find, options) {
  const { functions = {}, onPrint = () => {}, ...rest } = requireOptions(options, ["limits", "functions", "onPrint"]);
  const limits = limitsOf(rest.limits ?? {});
  const bodies = new Map(Object.entries(requireObject(functions, "functions")));
  const arities = Object.fromEntries([...bodies].map(([name, body]) => [name, requireFunction(body, name).length]));
  requireFunction(onPrint, "onPrint");

  /** @type {Map<string, Layer>} */
  const layers = new Map();
  const host = {
    /** @param {string} address */
    files(address) {
      if (!address.startsWith(".")) return undefined;
      // When the project is made again, it must get the same files.
      const layer = layers.get(address) ?? find(address, limits);
      layers.set(address, layer);
      return toNative(layer);
    },
    /** @type {(name: string, values: string) => string} */
    call: (name, values) => callFunction(name, /** @type {() => unknown} */ (bodies.get(name)), values),
    /** @param {string} text */
    print: (text) => print(onPrint, text),
  };
  const json = encode({ limits, functions: arities });
  const make = () => enter(() => NativeProject.load(host, json));
  const handle = new Handle(make(), () => repeating([], make));
  return { handle, limits, layers };
}

/** @type {((folder: string | {href: string}) => Finder) | null} */
let finderIn = null;

/**
 * Only Node's entry point calls this, so that no bundle for a browser needs `node:fs`.
 * @param {(folder: string | {href: string}) => Finder} reader
 */
export function readFoldersWith(reader) {
  finderIn = reader;
}

/**
 * @param {string | {href: string}} folder
 * @param {LoadOptions} options
 */
export function loadFolder(folder, options) {
  if (finderIn === null) throw new Error("only Node can read a folder: use `Project.fromSources`");
  return load(finderIn(folder), options);
}

/** @type {WeakMap<object, Loaded>} This keeps a project's insides out of its public properties. */
const projects = new WeakMap();

/**
 * @param {object} project
 * @param {Loaded} loaded
 */
export function register(project, loaded) {
  projects.set(project, loaded);
}

/** @param {object} project */
export function loadedOf(project) {
  const loaded = projects.get(project);
  if (!loaded) throw new TypeError("`project` must be a Project");
  return loaded;
}
