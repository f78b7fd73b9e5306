import assert from "node:assert/strict";
import { test } from "node:test";
import { odds, Project, Refusal, render, roll, RuleError } from "rulekeeper";
import { ARENA, keeper, ODA, thrownBy, toy, toySources } from "./helpers.js";

function pit() {
  const world = Project.load(ARENA).newWorld({ seed: 7 });
  const [slow, fast] = [5, 15].map((speed) => world.create("fighter", { name: `Speed ${speed}`, speed }));
  return { world, slow, fast };
}

test("an action changes a field, and the explanation says how", () => {
  const { oda } = keeper();
  const entry = oda.act("wear", { charm: "iron-ring" });
  assert.deepEqual(entry.writes, [{ op: "list.add", key: "worn", value: "iron-ring" }]);
  assert.deepEqual([oda.id, oda.name, oda.get("guard"), oda.get("worn")], ["keeper-1", "Oda", 13, ["iron-ring"]]);
  const why = oda.explain("guard");
  assert.deepEqual([why.value, why.file], [13, "rules/keeper/keeper.rhai"]);
  assert.match(JSON.stringify(why.parts), /Iron Ring/);
});

test("a refusal has its code, and writes nothing", () => {
  const { world, oda } = keeper();
  oda.act("brace");
  const before = world.save();
  const refusal = thrownBy(() => oda.act("brace"), Refusal);
  assert.deepEqual(
    [refusal.name, refusal.code, refusal.message],
    ["Refusal", "ALREADY_BRACED", "Oda is braced already"],
  );
  assert.equal(world.save(), before);
});

test("a rule that fails names its line, and what it wrote before is taken back", () => {
  const { it } = toy("fn go(self) {\n  self.n = 0;\n  self.n = 1 / self.n;\n}");
  const error = thrownBy(() => it.act("go"));
  assert.deepEqual([error.file, error.line, error.diagnostics[0].excerpt.marked], ["rules/toy.rhai", 3, "/"]);
  assert.match(error.message, /^rules\/toy\.rhai:3:\d+: /);
  assert.equal(it.get("n"), 1);
});

test("a saved world and a copy go on with the same dice, each by itself", () => {
  const { world, oda } = keeper();
  oda.act("hurt", { amount: 9 });
  const others = [world.project.openWorld(world.save()), world.copy()];
  const { rolls } = oda.act("rest");
  assert.equal(rolls.length, 1);
  for (const other of others) {
    assert.equal(other.journal().length, 1);
    assert.deepEqual(other.element(oda.id).act("rest").rolls, rolls);
    assert.equal(other.save(), world.save());
  }
});

test("undo, redo, taking back and compacting", () => {
  const { world, oda } = keeper();
  const hp = oda.get("hp");
  oda.act("hurt", { amount: 2 });
  oda.act("hurt", { amount: 1 });
  assert.deepEqual(
    world.journal(1).map(({ number }) => number),
    [2],
  );
  assert.deepEqual(world.undo().arguments, { amount: 1 });
  assert.equal(oda.get("hp"), hp - 2);
  world.redo();
  const bo = world.create("keeper", ODA, { id: "bo" });
  assert.equal(world.takeBack().uncreated, "bo");
  assert.equal(thrownBy(() => bo.get("hp")).code, "reference.element");
  world.compact();
  assert.equal(oda.get("hp"), hp - 3);
  assert.equal(thrownBy(() => world.undo()).code, "journal.empty");
});

test("edits, pins, and any command as an object", () => {
  const { world, oda } = keeper();
  world.execute({ element: oda, edit: { name: "Oda the Bold" } });
  assert.equal(oda.name, "Oda the Bold");
  assert.notDeepEqual(oda.check({ might: 6 }).problems, []);
  oda.edit({ might: 2 });
  oda.pin({ guard: 20 });
  assert.deepEqual([oda.get("might"), oda.get("guard")], [2, 20]);
  oda.unpin("guard");
  assert.equal(oda.sheet().values.guard, 11);
});

test("a pool is rolled, checked and spent", () => {
  const world = Project.shipped("keeper").newWorld({ seed: 3 });
  const method = world.project.framework("keeper").pools[0].methodInput;
  const traits = world.rollPool("keeper", "traits");
  const [might, wit, grace] = traits.map(({ total }) => total);
  const inputs = { name: "Oda", [method]: "roll", might, wit, grace };
  const { problems, rolledPools } = world.check("keeper", inputs, { poolRolls: { traits } });
  assert.deepEqual([problems, rolledPools], [[], ["traits"]]);
  assert.deepEqual(world.create("keeper", inputs).sheet().rolls, { traits });
});

test("a fight has turns, durations and a clock", () => {
  const { world, slow, fast } = pit();
  assert.equal(world.turn, null);
  world.startCombat();
  assert.deepEqual(world.fight, { round: 1, turn: fast.id, order: [fast.id, slow.id] });
  fast.act("brace");
  assert.equal(world.durations()[0].holder, fast.id);
  world.nextTurn();
  assert.equal(world.turn.id, slow.id);
  slow.damage(4);
  slow.heal(1);
  const { health, maximum } = world.combatants().find(({ element }) => element === slow.id);
  assert.equal(health, maximum - 3);
  const late = world.create("fighter");
  world.joinCombat(late);
  world.leaveCombat(fast);
  assert.deepEqual(world.fight.order, [late.id, slow.id]);
  world.endCombat();
  world.remove(late);
  const before = world.time;
  world.passTime(60);
  assert.deepEqual([world.fight, world.time - before, world.elements.length], [null, 60, 2]);
});

test("a question stops an action until it is answered, and real dice can be typed in", () => {
  const { world, slow, fast } = pit();
  const { code, question } = thrownBy(() => fast.act("strike", { target: slow }, { rolls: [19] }), Refusal);
  assert.deepEqual(
    [code, question.id, question.element, question.options],
    ["QUESTION", "shield", slow.id, [true, false]],
  );
  assert.deepEqual(world.journal(), []);
  const answers = { shield: false };
  assert.equal(
    thrownBy(() => fast.act("strike", { target: slow }, { rolls: [19], answers }), Error).missingFace.max,
    6,
  );
  const hp = slow.get("hp");
  fast.act("strike", { target: slow }, { rolls: [19, 4], answers });
  assert.equal(slow.get("hp"), hp - 4);
});

test("rows are added, read, changed and removed", () => {
  const { slow } = pit();
  const mark = slow.addRow("marks", { name: "Ember", burn: 2 });
  mark.edit({ burn: 3 });
  assert.deepEqual([slow.row(mark.id).get("burn"), mark.explain("burn").value], [3, 3]);
  slow.removeRow(mark);
  assert.deepEqual(slow.get("marks"), []);
});

test("a character picks, levels, is rebuilt and is cut back", () => {
  const scores = { str: 15, dex: 13, con: 14, int: 8, wis: 12, cha: 10 };
  const world = Project.shipped("srd5").newWorld({ seed: 1 });
  const hero = world.create("srd5", { name: "Ida", ...scores });
  const race = hero.slots().find(({ label }) => label === "Race").path;
  assert(hero.options(race).options.some(({ id }) => id === "human"));
  hero.pick({ [race]: "human" });
  hero.levelUp({ class: "fighter" });
  assert(hero.levelOptions().every((decisions) => decisions.class !== "wizard"));
  assert.notDeepEqual(hero.levelAlternatives(2).find(({ decisions }) => decisions.class === "wizard").reasons, []);
  hero.levelUp({ class: "fighter", hp: "average" });
  assert.equal(hero.get("max_hp"), 20);
  hero.changeLevel(2, { class: "barbarian" });
  assert.equal(hero.get("max_hp"), 21);
  // This is 1 in its lower 32 bits.
  assert.throws(() => hero.cutTo(2 ** 32 + 1), RangeError);
  assert.throws(() => world.execute({ rebuild: { level: 2 ** 32 + 1, with: { class: "fighter" } } }), /level/);
  hero.cutTo(1);
  assert.equal(hero.get("max_hp"), 12);
});

test("the odds of dice and of an action are exact", () => {
  const { denominator, totals } = odds("2d6");
  assert.deepEqual([denominator, totals.find(({ total }) => total === 7).count], ["36", "6"]);
  const { world, it } = toy('fn go(self) { if dice.roll("1d6") > 4 { self.n = 0; } }');
  assert.deepEqual(it.odds("go", {}, { of: ["self.n"], times: 2 }).of["self.n"].odds, { 0: "5/9", 1: "4/9" });
  assert.equal(it.odds("go", {}, { samples: 500, seed: 1 }).samples, 500);
  assert.deepEqual(world.journal(), []);
  assert.throws(() => odds("2d"), RuleError);
});

test("a seed decides a roll and a text", () => {
  assert.deepEqual(roll("9d20", { seed: 5 }), roll("9d20", { seed: 5n }));
  assert.notDeepEqual(roll("9d20", { seed: 5 }), roll("9d20", { seed: 2 ** 32 + 5 }));
  const template = "(Hello|Ahoy), {name}!";
  const texts = new Set(Array.from({ length: 20 }, (_, seed) => render(template, { name: "Oda" }, { seed })));
  assert.deepEqual([...texts].sort(), ["Ahoy, Oda!", "Hello, Oda!"]);

  const project = Project.fromSources({ ...toySources(""), "rules/count.text": "{n} {unit}" });
  assert.equal(project.preview(template, { name: "Oda" }).outputs[0].odds, "1/2");
  const world = project.newWorld();
  assert.equal(world.render("rules/count.text", { unit: "lamp" }, { element: world.create("toy") }), "1 lamp");
});

test("a world is reloaded under other rules, or keeps the old ones", () => {
  const { world, it } = toy("fn x(self) { 2 }");
  const project = Project.fromSources(toySources("fn x(self) { 3 }"));
  assert.deepEqual(world.reload(project).elements[0].changes, [{ field: "x", before: 2, after: 3 }]);
  assert.throws(() => world.reload(Project.shipped("keeper")), RuleError);
  assert.equal(world.project, project);
  assert.equal(it.get("x"), 3);
});

test("a journal becomes a scenario that passes", () => {
  const rules = 'fn go(self) { self.n = dice.roll("1d100"); }';
  const { world, it } = toy(rules);
  it.act("go");
  const report = Project.fromSources({ ...toySources(rules), "scenarios/a.json": world.toScenario("a") }).test();
  assert.deepEqual([report.passed, report.failed], [1, 0]);
});
