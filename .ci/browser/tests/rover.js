// A small game that has every kind of layout node, and parameters whose options come from fields.

import { workbench } from "./workbench.js";

const amount = (label, more) => ({ label, min: 0, defaultValue: 0, ...more });
const value = { label: "Value", min: 0 };

const ROVER = {
  id: "rover",
  name: "Rover",
  elementType: "character",
  constructor: "rules/rover.rhai",
  inputs: {
    name: { label: "Name" },
    grit: amount("Grit", { max: 3 }),
    miles: amount("Miles"),
    luck: { label: "Luck", min: -3, defaultValue: 0 },
  },
  lists: { songs: { label: "Songs", of: "song" } },
  rows: {
    plans: { label: "Plans", columns: { name: { label: "Name" }, size: amount("Size"), done: amount("Done") } },
  },
  combat: { health: "grit" },
  actions: {
    tire: { label: "Tire", parameters: { value }, requires: { luck: { gte: 0 } } },
    confess: { label: "Confess", parameters: { value, why: { label: "Why" } } },
    push: { label: "Push", parameters: { value }, choose: { plan: { from: "plans" } } },
    learn: { label: "Learn", choose: { song: { of: "song" } } },
    pick: { label: "Pick", parameters: { plan: { label: "Plan", optionsFrom: { field: "plan_names" } } } },
    greet: {
      label: "Greet",
      parameters: {
        whom: { label: "Whom", optionsFrom: { field: "company" } },
        times: { label: "Times", type: "integer", optionsFrom: { field: "counts" }, defaultValue: 2 },
      },
    },
  },
  frames: [{ id: "sheet", source: "layouts/rover.json", default: true }],
};

const SONG = {
  id: "song",
  name: "Song",
  elementType: "item",
  constructor: "rules/song.rhai",
  inputs: { name: { label: "Name" }, rank: amount("Rank") },
};

const RULES = `
fn create(input) { #{ strain: 0, guilt: 0 } }
fn most_strain(self) { 4 + self.grit }
fn horizon(self) { 1000000000 }
fn spare(self) { 3 - self.grit }
fn plan_names(self) { self.plans.map(|plan| plan.name) }
fn company(self) { element.all("rover") }
fn counts(self) { [1, 2, 3] }
fn tire(self, args) { self.strain = if args.value == self.most_strain { 0 } else { args.value }; }
fn confess(self, args) { self.guilt = args.value; }
fn push(self, args) { row.set(args.plan, "done", args.value); }
fn learn(self, args) { list.add(self, "songs", args.song); }
fn pick(self, args) { say(args.plan); }
fn greet(self, args) { say(args.whom); }
`;

export const section = (label, children, more) => ({ type: "section", label, children, ...more });

/** The world `Road` with Ada, whose sheet has these nodes. */
export async function rover(t, nodes, inputs = {}, options = {}) {
  const bench = await workbench(t, "arena", options);
  bench.write("frameworks/rover.json", JSON.stringify(ROVER));
  bench.write("frameworks/song.json", JSON.stringify(SONG));
  bench.write("rules/rover.rhai", RULES);
  bench.write("rules/song.rhai", "fn create(input) { #{} }");
  bench.write("layouts/rover.json", JSON.stringify({ type: "stack", children: nodes }));
  await bench.create("Road", "rover", { name: "Ada", ...inputs });
  const step = (more) => bench.play("Road", { element: "rover-1", ...more });
  return {
    ...bench,
    step,
    plan: (name, size) => step({ addRow: "plans", parameters: { name, size } }),
    sheet: () => bench.open("sheet?world=Road&element=rover-1"),
    journal: () => JSON.parse(bench.run("history", "saves/Road.json", "--format", "json")).journal,
  };
}
