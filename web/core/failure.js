/** @import { DiagnosticView, ErrorView } from "../types.js" */
/** @import { Vocabulary } from "./vocabulary.js" */

/** A request that did not succeed. Its status is 0 if no answer came. */
export class Failure extends Error {
  /**
   * @param {number} status
   * @param {DiagnosticView[]} diagnostics
   * @param {Partial<ErrorView>} [more]
   */
  constructor(status, diagnostics, { refusal = null, question = null, missingFace = null } = {}) {
    super(diagnostics[0]?.message);
    this.status = status;
    this.diagnostics = diagnostics;
    this.refusal = refusal;
    this.question = question;
    this.missingFace = missingFace;
    /** The messages as a player should read them. */
    this.reasons = diagnostics.map(({ message }) => message);
  }

  /** @param {Vocabulary} vocabulary */
  rewordWith(vocabulary) {
    this.reasons = this.diagnostics.map(({ message }) => vocabulary.reword(message));
    return this;
  }

  /**
   * For an answer that cannot even be sent.
   * @param {string} code
   * @param {string} message
   */
  static refusing(code, message) {
    return new Failure(0, Failure.saying(0, code, message).diagnostics, { refusal: code });
  }

  /**
   * @param {number} status
   * @param {string} code
   * @param {string} message
   */
  static saying(status, code, message) {
    const place = { file: null, line: null, column: null };
    return new Failure(status, [{ code, severity: "error", message, ...place, hints: [], related: [] }]);
  }
}

/**
 * Anything else that was caught is a bug of ours, and must not pass for the server's answer.
 * @param {unknown} error
 */
export function asFailure(error) {
  if (error instanceof Failure) return error;
  throw error;
}
