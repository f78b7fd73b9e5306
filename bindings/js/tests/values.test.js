import assert from "node:assert/strict";
import { test } from "node:test";
import { odds, Project, roll, RulekeeperError } from "rulekeeper";
import { keeper, ODA, thrownBy, toy, toySources } from "./helpers.js";

test("an integer beyond 2^53 is a bigint, in both directions and in every view", () => {
  const { world, it } = toy(`
    fn next(self) { self.n + 1 }
    fn mixed(self) { #{ big: [-9223372036854775807], text: "[12345678901234567890]", float: 1e19, third: 1.0 / 3.0 } }`);
  it.edit({ n: Number.MAX_SAFE_INTEGER });
  assert.deepEqual([it.get("n"), it.get("next")], [Number.MAX_SAFE_INTEGER, 2n ** 53n]);
  const n = 2n ** 62n + 1n;
  assert.equal(it.edit({ n }).edit.n, n);
  const again = world.project.openWorld(world.save()).element(it.id);
  assert.deepEqual([again.get("n"), again.explain("next").value, again.sheet().values.next], [n, n + 1n, n + 1n]);
  assert.deepEqual(it.get("mixed"), {
    big: [1n - 2n ** 63n],
    text: "[12345678901234567890]",
    float: 1e19,
    third: 1 / 3,
  });
});

test("a seed has all its 64 bits", () => {
  const seed = 2n ** 64n - 1n;
  assert.match(Project.fromSources(toySources("")).newWorld({ seed }).save(), new RegExp(`"seed": ${seed}`));
});

test("a key such as __proto__ is only a key", () => {
  const { it } = toy('fn x(self) { #{ "__proto__": #{ polluted: true } } }');
  assert.deepEqual([Object.keys(it.get("x")), it.get("x").polluted], [["__proto__"], undefined]);
});

const { world, oda } = keeper();
const circle = {};
circle.inner = circle;
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);
const hurt = (amount) => () => oda.act("hurt", { amount });

for (const [what, work, kind, words] of [
  ["a number that may have been rounded", hurt(2 ** 53), RangeError, /`amount`.*bigint/],
  ["a bigint of 65 bits", hurt(2n ** 63n), RangeError, /`amount`.*64 bits/],
  ["NaN", hurt(NaN), RangeError, /`amount`.*NaN/],
  ["a function as a value", hurt(() => 1), TypeError, /`amount`.*function/],
  ["a Map as a value", hurt(new Map()), TypeError, /`amount`.*Map/],
  ["a hole in an array", hurt(new Array(1)), TypeError, /`amount`.*undefined/],
  ["a value that contains itself", hurt(circle), RangeError, /contains itself/],
  ["a value nested too deeply", hurt(nested(90)), RulekeeperError, /limit\.nesting/],
  ["a text for a number", hurt("much"), RulekeeperError, /amount/i],
  ["half of a surrogate pair", () => oda.edit({ name: "\ud83d" }), TypeError, /`name`.*surrogate/],
  ["an array for arguments", () => oda.act("hurt", [1]), TypeError, /`values`.*Array/],
  ["a misspelt action", () => oda.act("hrut"), RulekeeperError, /hurt/],
  ["a misspelt field", () => oda.get("gaurd"), RulekeeperError, /guard/],
  ["a number for a field", () => oda.get(1), TypeError, /`field`.*number/],
  ["a misspelt key of a command", () => world.execute({ acton: "rest" }), RulekeeperError, /action/],
  ["a text for a command", () => world.execute("undo"), TypeError, /`command`/],
  ["a misspelt option", () => oda.act("rest", {}, { roll: [1] }), TypeError, /`roll`.*rolls/],
  ["an id that is taken", () => world.create("keeper", ODA, { id: oda.id }), RangeError, /keeper-1/],
  ["a seed without its key", () => world.project.newWorld(42), TypeError, /`options`.*number/],
  ["a negative seed", () => roll("1d6", { seed: -1 }), RangeError, /`seed`/],
  ["no dice", () => odds(), TypeError, /`dice`.*undefined/],
  ["no project", () => world.reload({}), TypeError, /`project`/],
  ["a damaged world", () => world.project.openWorld(world.save().slice(0, -9)), RulekeeperError, /world\.json/],
  ["a number for a file", () => Project.fromSources({ "rules/a.rhai": 1 }), TypeError, /rules\/a\.rhai/],
  ["a misspelt limit", () => Project.shipped("keeper", { limits: { ops: 1 } }), TypeError, /`ops`.*operations/],
  [
    "a limit past 32 bits",
    () => Project.shipped("keeper", { limits: { textBytes: 2 ** 32 } }),
    RangeError,
    /`textBytes`/,
  ],
]) {
  test(`${what} is an exception that names it, and writes nothing`, () => {
    const before = world.save();
    const error = thrownBy(work, kind);
    assert.match(error.message, words);
    assert.equal(error.cause, undefined);
    assert.equal(world.save(), before);
  });
}

test("an element that is missing, or of another world, is not taken for one of this world", () => {
  const saved = world.save();
  const twin = world.project.openWorld(saved).element(oda.id);
  assert.match(thrownBy(() => world.remove(twin), RangeError).message, /another world/);
  assert.match(thrownBy(() => oda.act("wear", { charm: [twin] }), RangeError).message, /another world/);
  assert.match(thrownBy(() => world.remove(undefined), TypeError).message, /`remove`/);
  assert.match(thrownBy(() => world.execute({ element: undefined, action: "brace" }), TypeError).message, /`element`/);
  assert.equal(world.save(), saved);
});
