import assert from "node:assert/strict";
import { test } from "node:test";
import { arena, BO, combatant, CY, isFocused, latestEntry, turnIs } from "./arena.js";
import { answer, button, control, ILSE, sees, workbench } from "./workbench.js";

const promptOn = (page) => page.locator("#prompt");
const asks = (page, title) => promptOn(page).getByRole("heading", { name: title }).waitFor();
const realDice = (page) => page.getByRole("switch", { name: "Real dice" });

async function type(page, faces) {
  await control(promptOn(page), "Faces").fill(faces);
  await page.keyboard.press("Enter");
}

test("one step asks several questions, and one of them twice", async (t) => {
  const { sheet, journal } = await arena(t);
  const page = await sheet();
  await button(page, "Gamble").click();
  await asks(page, "Ilse decides How many dice?");
  assert(await isFocused(button(promptOn(page), "2")), "the default is suggested");
  await button(promptOn(page), "3").click();
  await asks(page, "How many more?");
  const rolled = await promptOn(page).getByText("Rolled 3d6").textContent();
  await button(promptOn(page), "1").click();
  await button(promptOn(page), "Cy").click();

  await sees(latestEntry(page), "Ilse decides on “Winner”: Cy");
  await sees(latestEntry(page), rolled);
  assert.deepEqual(
    journal()[0].answers.map(({ value }) => value),
    [3, 1, CY],
  );
  assert(await isFocused(button(page, "Gamble")));
});

test("a handler asks when the turn ends, and cancelling writes nothing", async (t) => {
  const { fight, play, read } = await arena(t);
  await play("Pit", { element: BO, action: "take", choose: { boon: "truce" } });
  await play("Pit", { startCombat: true });
  const saved = read("saves/Pit.json");
  const page = await fight();
  for (const cancel of [() => page.keyboard.press("Escape"), () => button(promptOn(page), "Cancel").click()]) {
    await button(page, "Next turn").click();
    await asks(page, "Bo decides End the fight?");
    await cancel();
    await sees(page.getByRole("status"), "Nothing was changed.");
    await button(page, "Dismiss").click();
  }
  assert.equal(read("saves/Pit.json"), saved);

  await button(page, "Next turn").click();
  await button(promptOn(page), "Yes").click();
  await turnIs(page, "No fight is running.");
  await sees(latestEntry(page), "The turn’s end sets off Truce for Bo");
});

test("an answer to a world that has changed meanwhile is not saved", async (t) => {
  const { sheet, play, journal } = await arena(t);
  const page = await sheet();
  await button(page, "Gamble").click();
  await asks(page, "How many dice?");
  await play("Pit", { damage: 2 });
  await sees(latestEntry(page), "Take damage");
  await button(promptOn(page), "1").click();
  await sees(page.getByRole("alert"), "Another tab or a command changed this world");
  assert(await promptOn(page).isHidden());
  assert.equal(journal().length, 1);
});

test("a question with many options has a search", async (t) => {
  const { sheet, replaceIn } = await arena(t);
  const options = Array.from({ length: 30 }, (_, index) => index + 1);
  replaceIn("rules/fighter.rhai", "options: [1, 2, 3]", `options: [${options}]`);
  const page = await sheet();
  await button(page, "Gamble").click();
  await asks(page, "How many dice?");
  await page.keyboard.type("27");
  await page.keyboard.press("Enter");
  await sees(promptOn(page), "Rolled 27d6");
});

test("real dice are asked for around a question, and the history marks them", async (t) => {
  const { fight, play, journal } = await arena(t);
  await play("Pit", { startCombat: true });
  const page = await fight();
  await realDice(page).check();
  await page.reload();
  assert(await realDice(page).isChecked());

  await button(page, "Strike").click();
  await answer(page, { Target: "Ilse" });
  await asks(page, "Attack Roll 1d20");
  await type(page, "21");
  await sees(promptOn(page), "This die shows 1 to 20.");
  await type(page, "high");
  await sees(promptOn(page), "Type whole numbers");
  await type(page, "12");
  await asks(page, "Ilse decides Raise a shield?");
  await sees(promptOn(page), "Bo rolls 12.");
  await page.keyboard.press("Enter");
  await asks(page, "Damage Roll 1d6!");
  await type(page, "6 2 4");
  await sees(promptOn(page), "These faces do not fit.");
  await type(page, "6, 2");

  await sees(combatant(page, "Ilse"), "12 / 20");
  await sees(latestEntry(page), "Damage · Rolled 1d6! = 8 (6 2) typed");
  await sees(latestEntry(page), "Ilse decides on “Shield”: no");
  assert.deepEqual(
    journal()
      .at(-1)
      .rolls.map(({ typed }) => typed),
    [true, true],
  );
  await page.getByRole("dialog").waitFor({ state: "hidden" });

  await button(page, "Next turn").click();
  await turnIs(page, "Round 1: Ilse’s turn");
});

test("a level's hit die can be a real one", async (t) => {
  const { open, create, play } = await workbench(t, "srd5");
  await create("Keep", "srd5", ILSE);
  await play("Keep", { levelUp: { class: "fighter" } });
  const page = await open("sheet?world=Keep");
  await realDice(page).check();
  await button(page, "Level up").click();
  await answer(page, { "Hit points": "Roll" });
  await asks(page, "Roll 1d10");
  await type(page, "9");
  await button(page, "Hit points 23").waitFor();
});
