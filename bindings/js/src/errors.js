// The exceptions for what the engine does not do.

/** @import { DiagnosticView, ErrorView, MissingFace, Question } from "../web/types.js" */

/** @param {DiagnosticView} diagnostic */
function inWords({ file, line, column, code, message, hints }) {
  const place = file === null ? "" : `${file}:${line}:${column}: `;
  return `${place}${message} [${code}]${hints.map((hint) => ` (${hint})`).join("")}`;
}

/** Something was not done, and nothing has been written. */
export class RulekeeperError extends Error {
  /**
   * @param {string} message
   * @param {DiagnosticView[]} diagnostics
   * @param {ErrorOptions} [options]
   */
  constructor(message, diagnostics, options) {
    super(message, options);
    const first = diagnostics.find(({ severity }) => severity === "error");
    /** That of the first error, such as `NO_OIL` or `limit.operations`. */
    this.code = first?.code ?? "";
    /** The file of the first error. */
    this.file = first?.file ?? null;
    /** Its line, counted from 1. */
    this.line = first?.line ?? null;
    /** Every finding. */
    this.diagnostics = diagnostics;
  }
}

/** The rules said no. Its message is meant for a player. */
export class Refusal extends RulekeeperError {
  /** @override */
  name = "Refusal";

  /** @param {ErrorView} view */
  constructor({ diagnostics, refusal, question, missingFace }) {
    super(diagnostics.map(({ message }) => message).join("\n"), diagnostics);
    this.code = refusal ?? this.code;
    /** @type {Question | null} What a player must decide before the request can be repeated. */
    this.question = question ?? null;
    /** @type {MissingFace | null} The die for which the given `rolls` have no face. */
    this.missingFace = missingFace ?? null;
  }
}

/** The rules or the request have a mistake, or a limit was reached. */
export class RuleError extends RulekeeperError {
  /** @override */
  name = "RuleError";

  /**
   * @param {ErrorView} view
   * @param {ErrorOptions} [options]
   */
  constructor({ diagnostics, missingFace }, options) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    super(errors.map(inWords).join("\n"), diagnostics, options);
    /** @type {MissingFace | null} The die for which the given `rolls` have no face. */
    this.missingFace = missingFace ?? null;
  }
}

/** @param {ErrorView} view */
export function errorOf(view) {
  return view.refusal == null ? new RuleError(view) : new Refusal(view);
}
