import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ANSA,
  answer,
  ask,
  button,
  card,
  control,
  HAULER,
  heading,
  ILSE,
  sees,
  unfold,
  workbench,
} from "./workbench.js";

async function keeperSheet(t) {
  const bench = await workbench(t, "keeper");
  await bench.create("Coast", "keeper", ANSA);
  return { ...bench, page: await bench.open("sheet?world=Coast") };
}

test("a second ring is refused, with the reason, and the code for whoever asks", async (t) => {
  const { page } = await keeperSheet(t);
  await ask(page, "Put on a charm", { Charm: "Iron Ring" });
  await button(page, "Guard 13").waitFor();
  await button(page, "Put on a charm").click();
  await answer(page, { Charm: "Pearl Ring" });
  const alert = page.getByRole("dialog").getByRole("alert");
  await sees(alert, "Rings");
  assert(await alert.getByText("LIST_CAP").isHidden());
  await alert.getByText("Details").click();
  await sees(alert, "LIST_CAP");
  await button(page, "Cancel").click();
  assert.deepEqual(await page.getByRole("group", { name: "Worn" }).locator(".chip").allTextContents(), ["Iron Ring"]);
  await button(page, "Undo Put on a charm").click();
  await button(page, "Guard 11").waitFor();
});

test("an explanation marks what is suppressed, follows changes, and leads to the rule", async (t) => {
  const { page } = await keeperSheet(t);
  await ask(page, "Put on a charm", { Charm: "Pearl Ring" });
  await button(page, "Sight 4").click();
  const why = page.getByRole("complementary", { name: "Why Sight" });
  await sees(why, "Pearl Ring");
  await ask(page, "Put on a charm", { Charm: "Storm Lantern" });
  await sees(why.locator(".is-set-aside"), "suppressed by Storm Lantern");
  await why.getByRole("link", { name: "keeper.rhai" }).first().click();
  await sees(page.locator(".is-target"), "fn sight(self)");
});

test("what the frame leaves out is within reach, and so is what an action makes", async (t) => {
  const { page } = await keeperSheet(t);
  await unfold(page, "More fields");
  await button(page, "Spare points 4").waitFor();
  await unfold(page, "More actions");
  await ask(page, "Carve a charm", { Name: "Driftwood" });
  await page.getByRole("group", { name: "Worn" }).getByRole("link", { name: "Driftwood" }).click();
  await heading(page, "Driftwood").waitFor();
  await control(page, "Frame").selectOption({ label: "Everything" });
  await button(page, "Slot Trinket").waitFor();
  await button(page, "Undo Ansa’s step: Carve a charm").click();
  await heading(page, "Ansa").waitFor();
});

test("a rule that fails spoils only its own field", async (t) => {
  const { page, replaceIn } = await keeperSheet(t);
  replaceIn("rules/keeper/keeper.rhai", "BASE_GUARD + traits", "BASE_GUARD / self.lore + traits");
  await button(page, "Guard error").waitFor();
  await sees(page.locator(".excerpt"), "BASE_GUARD / self.lore");
  await button(page, "Might 3").waitFor();
});

test("an SRD character picks, levels, is rebuilt and is cut back", async (t) => {
  const { open, create } = await workbench(t, "srd5");
  await create("Keep", "srd5", ILSE);
  const page = await open("sheet?world=Keep");
  await ask(page, /^Race pick/, { Race: "Human" });
  await ask(page, "Level up", { Class: "Fighter" });
  await button(page, "Hit points 12").waitFor();
  await ask(page, /^Skills Fighter/, { "Pick 1": "Athletics", "Pick 2": "Perception" });
  await button(page, "Athletics +5").waitFor();

  await button(page, "Level up").click();
  const offered = (label) => control(page.getByRole("dialog"), label).locator("option").allTextContents();
  assert(!(await offered("Class")).includes("Wizard"), "Intelligence 9 bars the wizard");
  assert.deepEqual(await offered("Hit points"), ["Average", "Roll"]);
  await answer(page);
  await sees(page.locator(".subtitle"), "Fighter 2");
  await button(page, "Hit points 20").waitFor();

  await unfold(page, "Levels and choices");
  await ask(page, "Change Skills", { "Pick 1": "Survival" });
  await button(page, "Athletics +3").waitFor();
  await ask(page, "Change level 2", { Class: "Barbarian" });
  await sees(page.locator(".subtitle"), "Fighter 1, Barbarian 1");
  await ask(page, "Cut from level 2");
  await button(page, "Hit points 12").waitFor();
});

test("rows are added, explained, changed within their pool, and removed", async (t) => {
  const { open, create } = await workbench(t, "d100");
  await create("Ice", "d100", HAULER);
  const page = await open("sheet?world=Ice");
  const skills = page.getByRole("group", { name: "Trained skills" });
  const left = Number(await skills.locator(".points strong").textContent());
  await ask(page, "Add to Trained skills", { Skill: "Driving", Points: "10" });
  await sees(skills, `${left - 10} of ${left} points left`);
  await button(page, "Driving: Points 10").click();
  await page.locator(".why .node").first().waitFor();

  await button(page, "Edit Driving").click();
  await answer(page, { Points: "41" });
  await sees(page.getByRole("dialog"), "Refused");
  await answer(page, { Points: "20" });
  await button(page, "Driving: Points 20").waitFor();
  await button(page, "Remove Driving").click();
  await sees(skills, `${left} of ${left} points left`);
  assert(await skills.evaluate((element) => element === document.activeElement), "the focus stays in the list");
});

test("two tabs never overwrite each other", async (t) => {
  const { page: first, open } = await keeperSheet(t);
  const second = await open("sheet?world=Coast");
  await button(second, "Take a blow").click();
  await ask(first, "Take a blow", { Amount: "2" });

  await answer(second, { Amount: "3" });
  await sees(second.getByRole("dialog"), "Another tab or a command changed this world");
  assert.equal(await card(second, "History").locator("li").count(), 1);
  await answer(second);
  await button(first, "HP 7").waitFor();
});

test("an edit after a conflict keeps the other tab's inputs", async (t) => {
  const { open, run } = await keeperSheet(t);
  const page = await open("edit?world=Coast");
  await control(page, "Name").fill("Ansa the Elder");
  run("edit", "saves/Coast.json", "--set", "wit=1");
  await button(page, "Save").click();
  await sees(page, "Another tab or a command changed this world");
  await button(page, "Save").click();
  await heading(page, "Ansa the Elder").waitFor();
  await button(page, "Wit 1").waitFor();
});

test("what was played is saved as a scenario that passes", async (t) => {
  const { page, run } = await keeperSheet(t);
  await ask(page, "Take a blow", { Amount: "7" });
  await button(page, "Rest by the lamp").click();
  await sees(card(page, "History"), "1d6");
  await ask(page, "Save as scenario", { "Scenario id": "a-hard-night" });
  await page.getByRole("link", { name: "Run it" }).click();
  await sees(page, "1 passed, 0 failed");
  run("test", "--filter", "a-hard-night");
});

test("the tracker orders, hurts and heals, and the defeated keep their turn", async (t) => {
  const { open, create, run } = await workbench(t, "d100");
  await create("Ice", "d100", HAULER);
  await create("Ice", "d100", { ...HAULER, name: "Ulf" });
  const page = await open("encounter?world=Ice");
  await button(page, "Start fight").click();
  await sees(page, "Round 1");
  const [first, second] = JSON.parse(run("combat", "saves/Ice.json", "--format", "json")).combatants;
  assert.deepEqual(await page.locator(".combatant-head a").allTextContents(), [first.name, second.name]);
  await button(page, "Next turn").click();
  await sees(page, `Round 1: ${second.name}’s turn`);

  const row = page.getByRole("listitem", { name: first.name });
  await control(page, `Amount for ${first.name}`).fill("99");
  await button(page, `Damage ${first.name}`).click();
  await sees(row, "Defeated");
  await button(page, "Next turn").click();
  await sees(page, `Round 2: ${first.name}’s turn`);
  await button(page, `Heal ${first.name}`).click();
  await sees(row, `${first.maximum} / ${first.maximum}`);
});

test("the keyboard alone creates, acts and asks why", async (t) => {
  const page = await (await workbench(t, "keeper")).open();
  const { keyboard } = page;
  const isFocused = (target) => target.evaluate((element) => element === document.activeElement);
  async function tabTo(target) {
    await target.waitFor();
    for (let presses = 0; !(await isFocused(target)); presses += 1) {
      assert(presses < 100, `Tab never reaches ${target}`);
      await keyboard.press("Tab");
    }
  }
  async function enter(target) {
    await tabTo(target);
    await keyboard.press("Enter");
  }

  await enter(card(page, "Create").getByRole("link", { name: "Keeper" }));
  await tabTo(control(page, "Name"));
  await keyboard.type("Ansa");
  await tabTo(control(page, "Might"));
  await keyboard.press("ArrowUp");
  await keyboard.press("Enter");

  await enter(button(page, "Might 2"));
  await page.locator(".why:focus .node").first().waitFor();
  await keyboard.press("Escape");
  assert(await isFocused(button(page, "Might 2")));

  await enter(button(page, "Take a blow"));
  await keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await enter(button(page, "Take a blow"));
  await keyboard.type("5");
  await keyboard.press("Enter");
  await button(page, "HP 7").waitFor();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert(await isFocused(button(page, "Take a blow")));
});
