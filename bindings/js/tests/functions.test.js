import assert from "node:assert/strict";
import { test } from "node:test";
import { keeper, thrownBy, toy } from "./helpers.js";

test("a script calls a function with its values, and prints", () => {
  const printed = [];
  const { it } = toy('fn go(self) { print("hi"); self.n = sum([1, 9007199254740993], #{ of: self }).total; }', {
    functions: { sum: (terms, { of }) => ({ total: BigInt(terms[0]) + terms[1] + BigInt(of.length) }) },
    onPrint: (text) => printed.push(text),
  });
  it.act("go");
  assert.deepEqual([it.get("n"), printed], [9007199254740994n + BigInt(it.id.length), ["hi"]]);
});

test("an exception comes out as itself, even past a script's `try`, and nothing is written", () => {
  const own = new URIError("offline");
  const { world, it } = toy("fn go(self) { self.n = 2; try { lookup(); } catch {} }", {
    functions: {
      lookup() {
        throw own;
      },
    },
  });
  assert.equal(
    thrownBy(() => it.act("go"), URIError),
    own,
  );
  assert.deepEqual([it.get("n"), world.journal()], [1, []]);
  assert.equal(thrownBy(() => it.get("none")).code, "reference.field");
});

test("a function that is async is a mistake with a name", () => {
  const { it } = toy("fn x(self) { later() }", { functions: { later: async () => 1 } });
  assert.match(thrownBy(() => it.get("x"), TypeError).message, /`later`.*Promise/);
});

test("a function may use another world, but not its own", () => {
  const { oda } = keeper();
  const { it } = toy("fn other(self) { guard_of_oda() }  fn own(self) { own_n() }", {
    functions: { guard_of_oda: () => oda.get("guard"), own_n: () => it.get("n") },
  });
  assert.equal(it.get("other"), 11);
  assert.match(thrownBy(() => it.get("own"), Error).message, /cannot use the world/);
  assert.equal(it.get("n"), 1);
});
