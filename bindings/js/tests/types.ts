// Only `tsc` reads this, against the installed package and without the types of the DOM or of Node.

import { odds, Project, Refusal, RuleError } from "rulekeeper";
import type { Element, Entry, SheetView, Value, World } from "rulekeeper";

const project = Project.fromSources({}, { limits: { time: null }, functions: { twice: (n: number) => 2 * n } });
const world: World = project.newWorld({ seed: 1n });
const oda: Element = world.create("keeper", { name: "Oda", might: 3, tags: ["a"] });
const entry: Entry = oda.act("strike", { target: oda }, { answers: { parry: true } });
const sheet: SheetView = oda.sheet();
const large: Value = 2n ** 60n;
const share: number | undefined = odds("2d6").totals[0]?.share;
const failed: number = project.test().failed;
const created: string | null = world.execute({ element: oda, edit: { name: "Bo" } }).created;

function describe(error: unknown): string | null | undefined {
  if (error instanceof Refusal) return error.question?.label ?? error.code;
  if (error instanceof RuleError) return error.file ?? error.diagnostics[0]?.message;
}

// @ts-expect-error A seed is no text.
project.newWorld({ seed: "1" });
// @ts-expect-error A command has no such key.
world.execute({ acton: "rest" });
// @ts-expect-error A function is no value.
oda.act("hurt", { amount: () => 1 });
// @ts-expect-error A field may hold anything.
const guard: number = oda.get("guard");
// @ts-expect-error There is no such limit.
Project.shipped("keeper", { limits: { ops: 1 } });
// @ts-expect-error An id cannot be changed.
oda.id = "other";
