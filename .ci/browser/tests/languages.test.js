import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ANSA,
  answer,
  ask,
  button,
  card,
  control,
  heading,
  ILSE,
  offered,
  sees,
  unfold,
  workbench,
} from "./workbench.js";

const picker = (page) => page.locator("select.language");
const speaks = (page, language) => page.locator(`html[lang="${language}"]`).waitFor();

async function switchTo(page, label, language) {
  await picker(page).selectOption({ label });
  await speaks(page, language);
}

const ENGLISH = {
  create: "Create",
  might: "Might",
  wear: ["Put on a charm", "Charm", "Iron Ring", "Pearl Ring"],
  refusal: "Worn has no room for Pearl Ring",
  cancel: "Cancel",
  hurt: ["Take a blow", { Amount: "9" }],
  brace: "Brace for the next blow",
  braced: "Guard +2 from Braced",
  undo: ["Undo Brace for the next blow", "Undone: Brace for the next blow"],
  rest: ["Rest by the lamp", "Rolled 1d6"],
};
const GERMAN = {
  create: "Erstellen",
  might: "Kraft",
  wear: ["Talisman anlegen", "Talisman", "Eisenring", "Perlenring"],
  refusal: "Getragen hat keinen Platz für Perlenring",
  cancel: "Abbrechen",
  hurt: ["Treffer einstecken", { Schaden: "9" }],
  brace: "Gegen den nächsten Treffer wappnen",
  braced: "Abwehr +2 durch Gewappnet",
  undo: ["Rückgängig Gegen den nächsten Treffer wappnen", "Zurückgenommen: Gegen den nächsten Treffer wappnen"],
  rest: ["An der Lampe rasten", "Gewürfelt: 1d6"],
};

async function createAnsa(page, words) {
  await control(page, "Name").fill("Ansa");
  await control(page, words.might).fill("3");
  await button(page, words.create).click();
  await heading(page, "Ansa").waitFor();
}

async function play(page, words) {
  const [wear, charm, ring, secondRing] = words.wear;
  const notice = page.locator(".notice");
  await ask(page, wear, { [charm]: ring });
  await button(page, wear).click();
  await answer(page, { [charm]: secondRing });
  await sees(page.getByRole("dialog").getByRole("alert"), words.refusal);
  await button(page, words.cancel).click();
  await ask(page, ...words.hurt);
  await button(page, words.brace).click();
  await sees(notice, words.braced);
  await button(page, words.undo[0]).click();
  await sees(notice, words.undo[1]);
  await button(page, words.rest[0]).click();
  await sees(notice, words.rest[1]);
}

test("a keeper is played in German, and saved as in English", async (t) => {
  const FILE = "saves/Ansa.json";
  const [english, german] = [await workbench(t, "keeper"), await workbench(t, "keeper")];
  const englishPage = await english.open("new?framework=keeper");
  await createAnsa(englishPage, ENGLISH);
  const page = await german.open("new?framework=keeper");
  await switchTo(page, "Deutsch", "de");
  await createAnsa(page, GERMAN);
  assert.deepEqual(JSON.parse(german.read(FILE)).elements, JSON.parse(english.read(FILE)).elements);

  // Each new world has a seed of its own, and the dice must fall alike.
  german.write(FILE, english.read(FILE));
  await page.reload();
  await play(page, GERMAN);
  await play(englishPage, ENGLISH);
  assert.equal(german.read(FILE), english.read(FILE));

  await sees(card(page, "Verlauf"), "Getragen: Eisenring kommt hinzu");
  await button(card(page, "Gesundheit"), /^Abwehr \d+$/).click();
  await sees(page.getByRole("complementary", { name: "Erklärung zu Abwehr" }), "Eisenring");
  await switchTo(page, "Original", "en");
  await sees(page.getByRole("complementary", { name: "Why Guard" }), "Iron Ring");
  await sees(card(page, "History"), "Worn gains Iron Ring");
  assert.equal(await page.locator(".notice").count(), 0);
});

test("a half-filled form changes its language and keeps its answers", async (t) => {
  const page = await (await workbench(t, "keeper")).open("new?framework=keeper");
  await control(page, "Name").fill("An");
  await control(page, "Might").fill("6");
  await control(page, "Wit").fill("2");
  await control(page, "World’s name").fill("Coast");
  await sees(page, "1 point over the budget of 8");
  await switchTo(page, "Deutsch", "de");
  await sees(page, "1 Punkt über dem Budget von 8");
  await sees(page, "9 von 8 Punkten sind ausgegeben");
  assert.deepEqual(await offered(page, "Eigenschaften per"), [
    "Punktekauf",
    "Standardwerte",
    "Würfeln",
    "Freie Eingabe",
  ]);
  for (const [label, value] of Object.entries({ Name: "An", Kraft: "6", Verstand: "2", "Name der Welt": "Coast" })) {
    assert.equal(await control(page, label).inputValue(), value);
  }
});

test("the server's language holds until another is chosen, and the authors' pages stay English", async (t) => {
  const page = await (await workbench(t, "keeper", { locale: "de" })).open();
  await card(page, "Gespeicherte Welten").waitFor();
  assert.deepEqual(await offered(page, "Sprache"), ["Original", "Deutsch"]);
  assert.equal(await picker(page).inputValue(), "de");
  await page.getByRole("link", { name: "Probleme" }).click();
  await heading(page.locator('main[lang="en"]'), "Problems").waitFor();
  await switchTo(page, "Original", "en");
  await page.reload();
  await page.getByRole("link", { name: "Play" }).click();
  await card(page, "Saved worlds").waitFor();
  await page.getByRole("link", { name: "Keeper Character" }).waitFor();
});

test("without languages there is no picker, and an earlier choice does not count", async (t) => {
  const { open, remove } = await workbench(t, "keeper");
  const page = await open();
  await switchTo(page, "Deutsch", "de");
  remove("locales/de.json");
  await picker(page).waitFor({ state: "detached" });
  await page.reload();
  await card(page, "Saved worlds").waitFor();
  await speaks(page, "en");
});

test("what a player has typed is never translated", async (t) => {
  const { open, create } = await workbench(t, "keeper", { locale: "de" });
  await create("Coast", "keeper", ANSA);
  const page = await open("sheet?world=Coast");
  await unfold(page, "Weitere Aktionen");
  await ask(page, "Eigenschaft steigern", { Eigenschaft: "Verstand" });
  await sees(card(page, "Verlauf"), "Eigenschaft: Verstand");
  // The charm's boon has the same text as its name.
  await ask(page, "Talisman schnitzen", { Name: "Guard" });
  await sees(card(page, "Verlauf"), "Name: Guard");
  await page.getByRole("group", { name: "Getragen" }).getByRole("link", { name: "Guard" }).click();
  await heading(page, "Guard").waitFor();
  await button(page, "Segen Abwehr").waitFor();
  await control(page, "Ansicht").selectOption({ label: "Alles" });
  await button(page, "Platz Anhänger").waitFor();
  assert.equal(await button(page, "Name Abwehr").count(), 0);
});

test("levels, slots and rows take a project's words, and the rest falls back", async (t) => {
  const { open, create, write } = await workbench(t, "srd5");
  const words = {
    "srd5.levels.choose.class": "Klasse",
    "srd5.levels.parameters.hp.options.average": "Mittel-Wert",
    "class.content.fighter": "Kämpfer",
    "class.choices.skills": "Klassen-Fertigkeiten",
    "srd5.attacks.inputs.weapon.options.javelin": "Wurfspeer",
    "srd5.attacks.fields.melee": "Nahkampf",
    "rulekeeper:Level up": "Hinauf {{damit}}",
  };
  write("locales/de.json", JSON.stringify(words));
  await create("Keep", "srd5", ILSE);
  const page = await open("sheet?world=Keep");
  await switchTo(page, "Deutsch", "de");
  await ask(page, "Hinauf {damit}", { Klasse: "Kämpfer", "Hit points": "Mittel-Wert" });
  await sees(page.locator(".subtitle"), "Kämpfer 1");
  await sees(card(page, "Verlauf"), "Stufe 1: Klasse Kämpfer, Hit points Mittel-Wert");
  await ask(page, /^Klassen-Fertigkeiten Kämpfer/, { "Wahl 1": "Athletics", "Wahl 2": "Perception" });
  await sees(card(page, "Verlauf"), "Klassen-Fertigkeiten: Athletics, Perception");
  await ask(page, "Zu Attacks hinzufügen", { Weapon: "Wurfspeer" });
  await sees(card(page, "Verlauf"), "Weapon Wurfspeer");
  await page.locator(".records .field-label", { hasText: "Nahkampf" }).waitFor({ state: "attached" });
});
