import assert from "node:assert/strict";
import { test } from "node:test";
import { arena, BO, combatant, CY, ILSE, isFocused, latestEntry, turnIs } from "./arena.js";
import { answer, ask, button, card, control, heading, redoButton, sees, undoButton, workbench } from "./workbench.js";

const orderOn = (page) => card(page, "Order of initiative").locator(".combatant-head a").allTextContents();

test("a fight is played from its start to its end", async (t) => {
  const page = await (await arena(t)).fight();
  await button(page, "Start fight").click();
  await turnIs(page, "Round 1: Bo’s turn");
  assert.deepEqual(await orderOn(page), ["Bo", "Ilse", "Cy"]);
  await sees(latestEntry(page), "Bo joins with initiative 15");

  await button(page, "Brace").click();
  await sees(combatant(page, "Bo"), "20 / 20 + 3 temporary");
  await sees(combatant(page, "Bo"), "Braced until Bo's next turn starts");
  await control(page, "Amount for Bo").fill("5");
  await button(page, "Damage Bo").click();
  await sees(combatant(page, "Bo"), "18 / 20");
  await sees(latestEntry(page), "Damage sets off Soak for Bo");
  await button(page, "Heal Bo").click();
  await sees(combatant(page, "Bo"), "20 / 20");

  for (const turn of ["Round 1: Ilse’s turn", "Round 1: Cy’s turn", "Round 2: Bo’s turn"]) {
    await button(page, "Next turn").click();
    await turnIs(page, turn);
  }
  await sees(latestEntry(page), "Braced runs out");
  await sees(latestEntry(page), "Round 2 begins");
  assert.equal(await page.locator(".durations").count(), 0);
  await sees(page.locator(".fight-bar"), "The clock shows 6");

  await ask(page, "Pass time", { Amount: "60" });
  await sees(page.locator(".fight-bar"), "The clock shows 66");
  await button(page, "End fight").click();
  await turnIs(page, "No fight is running.");
  await sees(latestEntry(page), "The fight is over");
  assert.doesNotMatch(await card(page, "History").innerText(), /fighter-\d|world|combat\.|time\./i);
});

test("anyone can act out of turn, and the actions follow the next turn again", async (t) => {
  const { fight, play, journal } = await arena(t);
  await play("Pit", { startCombat: true });
  const page = await fight();
  await button(page, "Act as Cy").click();
  await sees(card(page, "Actions"), "Out of turn.");
  await ask(page, "Daze", { Target: "Bo" });
  assert.equal(journal().at(-1).element, CY);
  assert.equal(await control(page, "Act as").inputValue(), CY);
  await button(page, "Next turn").click();
  await turnIs(page, "Round 1: Ilse’s turn");
  assert.equal(await control(page, "Act as").inputValue(), ILSE);
});

test("combatants leave, join, are removed, and are added from the form", async (t) => {
  const { fight, play } = await arena(t);
  await play("Pit", { startCombat: true });
  await play("Pit", { element: BO, damage: 1 });
  const page = await fight();
  await button(page, "Leave the fight").click();
  await turnIs(page, "Round 1: Ilse’s turn");
  await sees(card(page, "Not in the fight"), "Bo");
  await button(page, "Let Bo join").click();
  await sees(card(page, "Order of initiative"), "Bo");

  await control(page, "Act as").selectOption("Bo");
  await button(page, "Remove Bo").click();
  await sees(latestEntry(page), "Bo is gone");
  assert.deepEqual(await orderOn(page), ["Ilse", "Cy"]);
  await sees(card(page, "History"), "Take damage Bo");

  await page.getByRole("link", { name: "Add a combatant" }).click();
  await page.getByRole("link", { name: /^Fighter/ }).click();
  await control(page, "Name").fill("<b>Dag</b>");
  await control(page, "Speed").fill("7");
  await button(page, "Create").click();
  await button(page, "Let <b>Dag</b> join").click();
  await sees(card(page, "Order of initiative"), "<b>Dag</b>");
  assert.deepEqual(await orderOn(page), ["Ilse", "<b>Dag</b>", "Cy"]);
});

test("undo and redo name their step, down to a world without any element", async (t) => {
  const { fight, sheet, play } = await arena(t);
  await play("Pit", { element: BO, action: "brace" });
  await play("Pit", { remove: CY });
  const page = await fight();
  for (const step of ["Remove Cy", "Bo’s step: Brace", "Add Cy", "Add Bo", "Add Ilse"]) {
    await button(page, `Undo ${step}`).click();
    await button(page, `Redo ${step}`).waitFor();
  }
  await sees(page, "There are no combatants to show.");
  assert(await undoButton(page).isDisabled());

  const other = await sheet();
  await sees(other, "the world has no element");
  await other.evaluate(() => (location.hash = "#/sheet?world=Pit"));
  await sees(other, "This world has no element.");
  await redoButton(other).click();
  await heading(other, "Ilse").waitFor();
  await combatant(page, "Ilse").waitFor();
  await button(other, "Undo Add Ilse").click();
  await sees(other, "This world has no element.");
});

test("a fight outlasts a reload and a restart", async (t) => {
  const { fight, play, stop, restart } = await arena(t);
  await play("Pit", { startCombat: true });
  const page = await fight();
  await button(page, "Next turn").click();
  await turnIs(page, "Round 1: Ilse’s turn");
  await button(page, "Brace").click();
  await sees(combatant(page, "Ilse"), "Braced");
  await undoButton(page).click();
  await button(page, "Redo Ilse’s step: Brace").waitFor();
  await page.reload();
  await turnIs(page, "Round 1: Ilse’s turn");

  await stop();
  await sees(page, "The server is gone.");
  await restart();
  await page.getByText("The server is gone.").waitFor({ state: "hidden" });
  await redoButton(page).click();
  await sees(combatant(page, "Ilse"), "Braced");
  await button(page, "Next turn").click();
  await turnIs(page, "Round 1: Cy’s turn");
});

test("tabs follow each other by the world's version, and keep what is typed", async (t) => {
  const { fight, sheet, play, journal } = await arena(t);
  await play("Pit", { startCombat: true });
  const [first, second, player] = [await fight(), await fight(), await sheet(CY)];
  // The project's revision would tell them too.
  for (const page of [second, player]) {
    await undoButton(page).waitFor();
    const json = await page.evaluate(async () => (await fetch("/api/revision")).json());
    await page.route("**/api/revision", (route) => route.fulfill({ json }));
  }
  await control(second, "Amount for Cy").fill("12");
  await button(second, "Mend").click();
  await control(second.getByRole("dialog"), "Amount").fill("4");

  await button(first, "Next turn").click();
  await turnIs(second, "Round 1: Ilse’s turn");
  assert.equal(await control(second, "Amount for Cy").inputValue(), "12");
  assert.equal(await control(second.getByRole("dialog"), "Amount").inputValue(), "4");
  assert(await isFocused(control(second.getByRole("dialog"), "Amount")));
  await answer(second);
  await sees(second.getByRole("dialog"), "Another tab or a command changed this world");
  await answer(second);
  await sees(latestEntry(first), "Mend Bo");
  assert.equal(journal().length, 3);

  await button(first, "Damage Cy").click();
  await button(player, "Health 19 / 20").waitFor();
  await play("Pit", { remove: CY });
  await sees(player.getByRole("status"), "Cy is no longer in this world.");
  await heading(player, "Ilse").waitFor();
});

test("twenty combatants, forty actions and 300 options work by keyboard and on a phone", async (t) => {
  const { open, create, read, write, play } = await workbench(t, "arena", { viewport: { width: 390, height: 800 } });
  const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);
  const fighter = JSON.parse(read("frameworks/fighter.json"));
  for (const number of numbers(23)) fighter.actions[`trick_${number}`] = {};
  write("frameworks/fighter.json", JSON.stringify(fighter));
  write(
    "rules/fighter.rhai",
    read("rules/fighter.rhai") +
      numbers(23)
        .map((n) => `fn trick_${n}(self) { self.temp = ${n}; }\n`)
        .join(""),
  );
  write(
    "catalogues/trinkets.csv",
    read("catalogues/trinkets.csv") +
      numbers(300)
        .map((n) => `rune-${n},Rune ${n},The rune of ${n} winds.,1\n`)
        .join(""),
  );
  for (const speed of numbers(20)) await create("Pit", "fighter", { name: "Wolf", speed });
  await play("Pit", { startCombat: true });
  const page = await open("encounter?world=Pit");
  const { keyboard } = page;
  await turnIs(page, "Round 1: Wolf (20)’s turn");

  await button(page, "Next turn").focus();
  await keyboard.press("Enter");
  await turnIs(page, "Round 1: Wolf (19)’s turn");
  await keyboard.press("Tab");
  await keyboard.press("Tab");
  await keyboard.type("take boon");
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await keyboard.type("rune 287");
  await sees(page.getByRole("dialog"), "The rune of 287 winds.");
  await keyboard.press("Enter");
  await sees(latestEntry(page), "Boons gains Rune 287");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert(await isFocused(button(page, "Take a boon")));

  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await combatant(page, "Wolf (1)").scrollIntoViewIfNeeded();
  assert((await button(page, "Next turn").boundingBox()).y >= 0, "the next turn stays within reach");
});
