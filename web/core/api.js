// The only module that talks to the server.

import { backend } from "./backend.js";
import { Failure } from "./failure.js";
import { askedLanguage } from "./language.js";
import { tellNamesakesApart, tellListedNamesakesApart } from "./namesakes.js";
import { phrase } from "./phrases.js";

/** @import * as T from "../types.js" */
/** @typedef {Record<string, unknown>} Body */

/**
 * Authors choose the keys of many objects, and one such as `constructor` must not find what all objects inherit.
 * @param {string} _key
 * @param {unknown} value
 */
function withoutPrototype(_key, value) {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) Object.setPrototypeOf(value, null);
  return value;
}

/**
 * @template Answer
 * @param {string} route
 * @param {RequestInit} options
 * @returns {Promise<Answer>}
 */
async function request(route, options) {
  /** @type {Response} */
  let response;
  /** @type {Answer & Partial<T.ErrorView>} */
  let answer;
  const headers = new Headers(options.headers);
  const language = askedLanguage();
  // A header cannot hold every letter that a file's name can.
  if (language !== null) headers.set("Rulekeeper-Locale", encodeURIComponent(language));
  try {
    response = await backend.send(route, { cache: "no-store", ...options, headers });
    answer = JSON.parse(await response.text(), withoutPrototype);
  } catch {
    throw Failure.saying(0, "no-answer", phrase("The server did not answer. Is `rulekeeper serve` still running?"));
  }
  if (!response.ok) throw new Failure(response.status, answer.diagnostics ?? [], answer);
  return answer;
}

/**
 * @template Answer
 * @param {string} route
 * @param {Record<string, string | number | boolean | null | undefined>} [query]
 * @returns {Promise<Answer>}
 */
function get(route, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value == null ? [] : `${name}=${encodeURIComponent(value)}`,
  );
  return request(pairs.length > 0 ? `${route}?${pairs.join("&")}` : route, {});
}

/**
 * @template Answer
 * @param {string} route
 * @param {Body} body
 * @returns {Promise<Answer>}
 */
function post(route, body) {
  return request(route, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
}

/** @param {string} name */
const world = (name) => `worlds/${encodeURIComponent(name)}`;

export const api = {
  /** @type {() => Promise<{revision: number}>} */
  revision: () => get("revision"),
  /** @type {() => Promise<T.ProjectAnswer>} */
  project: () => get("project"),
  /** @type {(path: string, layer?: string | null) => Promise<T.SourceView>} */
  source: (path, layer) => get("source", { path, layer }),
  /** @type {(filter: string, withUsed: boolean) => Promise<T.TestView>} */
  test: (filter, withUsed) => post("test", { filter, withUsed }),
  /** @type {(dice: string) => Promise<T.Odds>} */
  odds: (dice) => get("odds", { dice }),
  /** @type {(body: Body) => Promise<T.TextView>} */
  text: (body) => post("text", body),
  /** @type {() => Promise<T.Forecast>} */
  game: () => get("game"),
  /** @type {(body: Body) => Promise<T.Draft>} */
  roll: (body) => post("rolls", body),
  /** @type {(framework: string) => Promise<T.KeptAnswer>} */
  keptRolls: (framework) => get("rolls", { framework }),
  /** @type {(body: Body) => Promise<T.FormView>} */
  check: (body) => post("check", body),
  /** @type {() => Promise<{worlds: T.ListedWorld[]}>} */
  worlds: () => get("worlds").then(tellListedNamesakesApart),
  /** @type {(name: string, element?: string | null) => Promise<T.WorldAnswer>} */
  world: (name, element) => get(world(name), { element }).then(tellNamesakesApart),
  /** @type {(name: string) => Promise<T.VersionAnswer>} */
  version: (name) => get(`${world(name)}/version`),
  /** @type {(name: string, query: {element: string, field: string, row?: string}) => Promise<T.Explanation>} */
  explain: (name, query) => get(`${world(name)}/explain`, query),
  /** @type {(name: string, query: {element: string, slot: string, dropInvalid: boolean}) => Promise<T.SlotAlternatives>} */
  options: (name, query) => get(`${world(name)}/options`, query),
  /** @type {(name: string, query: {element: string, level: number, dropInvalid: boolean}) => Promise<T.LevelsAnswer>} */
  levels: (name, query) => get(`${world(name)}/levels`, query),
  /** @type {(name: string, body: Body) => Promise<T.ActionOdds>} */
  actionOdds: (name, body) => post(`${world(name)}/odds`, body),
  /** @type {(name: string, route: "elements" | "steps", body: Body) => Promise<T.WorldAnswer>} */
  change: (name, route, body) => post(`${world(name)}/${route}`, body).then(tellNamesakesApart),
  /** @type {(name: string, body: Body) => Promise<{file: string}>} */
  saveScenario: (name, body) => post(`${world(name)}/scenario`, body),
};
