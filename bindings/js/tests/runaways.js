// Rules whose field `x` runs away. The page's tests run them in the browser too.

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** `x` depends on so many fields, one after the other. */
export function chain(length, body = (before) => `${before} + 1`) {
  const links = lines(length, (index) => `fn f${index + 1}(self) { ${body(`self.f${index}`)} }`);
  return `fn f0(self) { self.n }\n${links}\nfn x(self) { self.f${length} }`;
}

/** A `try` keeps a rule from being lowered. */
export const interpreted = (before) => `try { return ${before} + 1; } catch {} 0`;

const x = (body) => `fn x(self) { ${body} }`;
const wrapped = (opening, closing, depth) => x(`${opening.repeat(depth)}self.n${closing.repeat(depth)}`);

/** A limit stops each of these. */
export const STOPPED = {
  "an endless loop": [x("loop {}"), "limit.operations"],
  "endless recursion": [`fn down(n) { down(n + 1) + 1 } ${x("down(0)")}`, "limit.call-depth"],
  "recursion through closures": [`fn down(n) { [n].map(|m| down(m))[0] } ${x("down(0)")}`, "limit.call-depth"],
  "recursion from deep in an expression": [
    `fn down(n) { ${"abs(".repeat(200)}down(n)${")".repeat(200)} } ${x("down(0)")}`,
    "limit.nesting",
  ],
  "a long chain of fields": [chain(3000), "limit.ledger-depth"],
  "a long chain of interpreted fields": [chain(1000, interpreted), "limit.nesting"],
  "a long sum": [wrapped("self.n + ", "", 3000), "limit.nesting"],
  "deep parentheses": [wrapped("(", ")", 3000), "limit.nesting"],
  "deep blocks": [wrapped("if true { ", " }", 3000), "limit.nesting"],
  "deep closures": [wrapped("|| ", "", 3000), "limit.nesting"],
  "many branches": [wrapped("if self.n == 0 { 0 } else ", "", 1000).replace(/self\.n }$/, "{ 1 } }"), "limit.nesting"],
  "a deep result": [x("let a = []; for i in 0..500 { a = [a]; } a"), "limit.nesting"],
  "a text that doubles": [x('let a = "a"; loop { a += a; }'), "limit.value-size"],
  "an array that doubles": [x("let a = [1]; loop { a += a; }"), "limit.value-size"],
  "a map that grows": [
    x('let a = "a"; for i in 0..20 { a += a; } let m = #{}; for i in 0..9999 { m[`${i}`] = a + i; }'),
    "limit.memory",
  ],
  "a function that doubles": [x("let f = || 1; loop { f = f.curry(f); }"), "limit.memory"],
};

/** Rhai copies or frees these by a recursion that no limit sees, so the module has to be started anew. */
export const OVERFLOWING = {
  "an array in an array, again and again": x("let a = []; loop { a = [a]; }"),
  "a chain of closures": x("let f = || 1; for i in 0..100000 { let g = f; f = || g.call(); } 1"),
};
