// Runs the grammars that the manifest names through the tokenizer of VS Code.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const EXTENSION = join(import.meta.dirname, "..");
const REPOSITORY = join(EXTENSION, "../..");

/** @type {{ language: string, scopeName: string, path: string }[]} */
const GRAMMARS = JSON.parse(readFileSync(join(EXTENSION, "package.json"), "utf8")).contributes.grammars;

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));

/** @param {string} language */
export async function tokenizer(language) {
  const entry = GRAMMARS.find((grammar) => grammar.language === language);
  if (!entry) throw new Error(`the manifest has no grammar for ${language}`);
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(readFileSync(join(EXTENSION, entry.path), "utf8"), entry.path),
  });
  const grammar = await registry.loadGrammar(entry.scopeName);
  if (!grammar) throw new Error(`${entry.path} did not load`);

  /** @param {string} source */
  const tokenize = (source) => {
    let state = textmate.INITIAL;
    const tokens = source.split(/\r?\n/).flatMap((line) => {
      const result = grammar.tokenizeLine(line, state);
      state = result.ruleStack;
      return result.tokens.map(({ startIndex, endIndex, scopes }) => ({
        text: line.slice(startIndex, endIndex),
        scope: scopes.at(-1) ?? "",
      }));
    });
    return { tokens, endsAtRoot: state.depth === 1 };
  };

  return {
    /**
     * The pieces of the source whose innermost scope starts with `scope`.
     * @param {string} source
     * @param {string} scope
     */
    pieces: (source, scope) =>
      tokenize(source)
        .tokens.filter((token) => token.scope.startsWith(`${scope}.`) && token.text)
        .map((token) => token.text),
    /** @param {string} source */
    endsAtRoot: (source) => tokenize(source).endsAtRoot,
  };
}

/**
 * The repository's files that match a pattern of git.
 * @param {string} pattern
 */
export function shipped(pattern) {
  const paths = execFileSync("git", ["ls-files", "-z", pattern], { cwd: REPOSITORY, encoding: "utf8" }).split("\0");
  return paths
    .filter(Boolean)
    .map((path) => ({ path, source: readFileSync(join(REPOSITORY, path), "utf8").trimEnd() }));
}
