import assert from "node:assert/strict";
import { test } from "node:test";
import { Project, Refusal } from "rulekeeper";
import { keeper, ODA, thrownBy, toy, toySources } from "./helpers.js";
import { chain, interpreted, OVERFLOWING, STOPPED } from "./runaways.js";

/** On a busy machine, the time must not run out before the limit that a test is about. */
const UNTIMED = { limits: { time: null } };

for (const [what, [rules, code]] of Object.entries(STOPPED)) {
  test(`a limit stops ${what}`, () => {
    const error = thrownBy(() => toy(rules, UNTIMED).it.get("x"));
    assert.deepEqual([error.code, error.file, error.cause], [code, "rules/toy.rhai", undefined]);
  });
}

test("chains as long as the manual allows are read and explained", () => {
  const longest = Project.shipped("keeper").limits.ledgerDepth - 2;
  for (const [length, body] of [[longest], [80, interpreted]]) {
    const { it } = toy(chain(length, body), UNTIMED);
    assert.deepEqual([it.get("x"), it.explain("x").value], [length + 1, length + 1]);
  }
});

test("limits can be set", () => {
  const codeWith = (limits) => thrownBy(() => toy("fn x(self) { loop {} }", { limits }).it.get("x")).message;
  assert.match(codeWith({ operations: 100 }), /100 operations/);
  assert.match(codeWith({ operations: 2 ** 50, time: 30 }), /30ms of time/);
});

test("deep JSON is refused in a project and in a saved world", () => {
  const deep = "[".repeat(100_000);
  for (const work of [
    () => Project.fromSources({ "frameworks/a.json": deep }),
    () => keeper().world.project.openWorld(deep),
  ]) {
    const error = thrownBy(work);
    assert.equal(error.cause, undefined);
    assert.match(error.message, /nest/);
  }
});

function overflow() {
  const error = thrownBy(() => toy(OVERFLOWING["a chain of closures"], UNTIMED).it.get("x"));
  assert(error.cause instanceof Error, "the module has not been started anew");
}

for (const [what, rules] of Object.entries(OVERFLOWING)) {
  test(`${what} is a RuleError, and its world goes on unchanged`, () => {
    const { world, it } = toy(`${rules}  fn go(self) { self.n += 1; if self.n > 2 { self.n = self.x; } }`, UNTIMED);
    it.act("go");
    assert.equal(thrownBy(() => it.act("go")).code, "limit.nesting");
    assert.deepEqual([it.get("n"), world.journal().length], [2, 1]);
  });
}

test("all worlds outlive a restart, with their dice, rolls, language and what was undone", () => {
  const play = (between) => {
    const { world, oda } = keeper();
    oda.act("hurt", { amount: 9 });
    oda.act("rest");
    const copy = world.copy();
    world.undo();
    const rolls = world.rollPool("keeper", "traits");
    world.reload(world.project.inLanguage("de"));
    between();
    world.redo();
    oda.act("brace");
    const { message } = thrownBy(() => oda.act("brace"), Refusal);
    copy.create("keeper", ODA);
    return [world.rollPool("keeper", "traits"), rolls, message, world.save(), copy.save()];
  };
  assert.deepEqual(
    play(overflow),
    play(() => {}),
  );
});

test("a long history outlives a restart", () => {
  const { world, it } = toy('fn go(self) { self.n += dice.roll("1d6"); }');
  for (let times = 0; times < 5000; times += 1) it.act("go");
  const before = world.save();
  overflow();
  assert.equal(world.save(), before);
});

test("a restart does not call a function again, nor print again", () => {
  const seen = [];
  const { it } = toy('fn go(self) { print("go"); self.n += ticket(); }', {
    functions: { ticket: () => seen.push("ticket") },
    onPrint: (text) => seen.push(text),
  });
  it.act("go");
  it.act("go");
  overflow();
  assert.deepEqual([it.get("n"), seen], [1 + 2 + 4, ["go", "ticket", "go", "ticket"]]);
});

test("an overflow within a function ends the outer call too, even if the function catches it", () => {
  const inner = toy(OVERFLOWING["a chain of closures"], UNTIMED).it;
  const attempt = () => Boolean(thrownBy(() => inner.get("x"), Error));
  const project = Project.fromSources(toySources("fn go(self) { self.n = 2; attempt(); }"), { functions: { attempt } });
  const outer = project.newWorld().create("toy");
  assert.equal(thrownBy(() => outer.act("go")).code, "limit.nesting");
  assert.equal(outer.get("n"), 1);
});

test("what has been freed comes back when it is used after all", () => {
  const { world, oda } = keeper();
  oda.act("hurt", { amount: 3 });
  const before = world.save();
  world.free();
  world.project.free();
  assert.equal(world.save(), before);
});
