"""Plots how likely one attack with each of three weapons is to fell a goblin, by its armour class.

It needs matplotlib, and takes the name of the picture to write.
"""

import sys
from multiprocessing import Pool

import matplotlib.pyplot as plt
import rulekeeper

ARMOUR_CLASSES = range(10, 27, 2)

if __name__ == "__main__":
    world = rulekeeper.Project.shipped("srd5").new_world(seed=1)
    orm = world.create("srd5", name="Orm", str=15, dex=13, con=14, int=8, wis=12, cha=10)
    orm.level_up(class_="fighter")
    weapons = {name: orm.add_row("attacks", weapon=name) for name in ("greataxe", "longsword", "handaxe")}
    goblin = world.create("monster", kind="goblin")

    # Each task takes the world along, with its rules. Dask's `client.submit` can run the same call on other machines.
    with Pool(len(weapons)) as pool:
        query = {"target": goblin, "of": "target.hp", "vary": ("target.ac", ARMOUR_CLASSES)}
        tasks = {
            name: pool.apply_async(orm.odds, ["attack"], {**query, "attack": row}) for name, row in weapons.items()
        }
        for name, task in tasks.items():
            chances = [odds.of["target.hp"][0] for odds in task.get().varied.values()]
            print(f"{name} against armour class {ARMOUR_CLASSES[0]}: {chances[0]}")
            plt.plot(ARMOUR_CLASSES, [float(chance) for chance in chances], marker="o", label=name)

    plt.title(f"A level 1 fighter's attack against {goblin['hp']} hit points")
    plt.xlabel("Armour class")
    plt.ylabel("Chance to fell the goblin")
    plt.legend()
    plt.savefig(sys.argv[1] if len(sys.argv) > 1 else "weapon_odds.png")
