import json

import pytest
import rulekeeper


@pytest.fixture(scope="session")
def keeper():
    return rulekeeper.Project.shipped("keeper")


@pytest.fixture(scope="session")
def srd5():
    return rulekeeper.Project.shipped("srd5")


@pytest.fixture
def world(keeper):
    return keeper.new_world(seed=42)


@pytest.fixture
def ansa(world):
    return world.create("keeper", name="Ansa", might=3, wit=2, grace=5)


@pytest.fixture
def top_files():
    """Gives the files of a toy with these rules, which has the action `spin` and a scenario that takes it."""

    def files(rules, **keys):
        framework = {"id": "top", "name": "Top", "elementType": "toy", "constructor": "rules/top.rhai"}
        framework |= {"inputs": {"turns": {"label": "Turns", "defaultValue": 0}}, "actions": {"spin": {}}, **keys}
        step = {"action": "spin", "expectedValuesAfter": {"turns": 1}}
        scenario = {"id": "spins", "framework": "top", "actions": [step]}
        return {
            "frameworks/top.json": json.dumps(framework),
            "rules/top.rhai": rules if "fn spin(" in rules else f"{rules}\nfn spin(self) {{ self.turns += 1; }}",
            "scenarios/top.json": json.dumps(scenario),
        }

    return files


@pytest.fixture
def make_top(top_files):
    """Gives such a toy in a world of its own."""

    def make(rules, keys=None, **options):
        project = rulekeeper.Project.from_sources(top_files(rules, **keys or {}), **options)
        return project.new_world(seed=1).create("top")

    return make
