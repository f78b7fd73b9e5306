"""Plays each game of `games.json` through all five front ends, which must refuse the same and save the same text.

A game has a shipped `set`, a `seed` and `requests`. A request is a command, with `refused` if the rules say no.
`play.rs` and `play.mjs` read one game without that key, and print its `refusals` and what is `saved`.
"""

import argparse
import difflib
import http.client
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import rulekeeper

HERE = Path(__file__).parent

Json = dict[str, Any]
#: For each request the code of its refusal or None, and the saved world.
Result = tuple[list[str | None], str]


def through_program(program: list[Path | str], game: Json) -> Result:
    answer = json.loads(
        subprocess.run(program, input=json.dumps(game).encode(), stdout=subprocess.PIPE, check=True).stdout
    )
    return answer["refusals"], answer["saved"]


def through_python(game: Json) -> Result:
    world = rulekeeper.Project.shipped(game["set"]).new_world(seed=game["seed"])
    refusals: list[str | None] = []
    for request in game["requests"]:
        try:
            world.execute(request)
            refusals.append(None)
        except rulekeeper.Refusal as refusal:
            refusals.append(refusal.code)
    return refusals, world.save()


def assignments(flag: str, values: Json) -> list[str]:
    def typed(value: object) -> str:
        if isinstance(value, list):
            return ",".join(value)
        return value if isinstance(value, str) else json.dumps(value)

    return [f"{flag}{key}={typed(value)}" for key, value in values.items()]


def command_line(request: Json, file: Path, seed: int) -> list[Path | str]:
    settings = assignments("--set=", request.get("parameters") or request.get("edit") or request.get("levelUp") or {})
    element = [f"--element={request['element']}"] if "element" in request else []
    match request:
        case {"create": framework}:
            where = [f"--into={file}"] if file.exists() else [f"--out={file}", f"--seed={seed}"]
            return ["new", framework, *where, *settings, *(flag.replace("--element", "--id") for flag in element)]
        case {"action": action}:
            return ["act", file, action, *element, *settings, *assignments("--choose=", request.get("choose", {}))]
        case {"edit": _}:
            return ["edit", file, *element, *settings]
        case {"levelUp": _}:
            return ["level-up", file, *element, *settings, *assignments("--pick=", request.get("picks", {}))]
        case {"picks": picks}:
            return ["pick", file, *element, *assignments("", picks)]
        case {"addRow": key}:
            return ["row", "add", file, key, *element, *settings]
    [name] = request
    step = {"startCombat": "start", "nextTurn": "next", "endCombat": "end"}.get(name)
    return ["combat", file, step] if step else [name, file]


def through_command(binary: Path, project: Path, game: Json) -> Result:
    file = project / "command.json"
    refusals = []
    for request in game["requests"]:
        line = [binary, *command_line(request, file, game["seed"])]
        done = subprocess.run(line, cwd=project, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        refusal = re.search(r"^refused\[(\w+)\]", done.stderr, re.MULTILINE)
        if done.returncode and not refusal:
            sys.exit(f"{line} has failed:\n{done.stderr}")
        refusals.append(refusal[1] if refusal else None)
    return refusals, file.read_text(encoding="utf-8")


def through_http(binary: Path, project: Path, game: Json) -> Result:
    # The server gives a new world a random seed, so this one starts from a file.
    file = project / "saves" / "http.json"
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps({"format": 1, "seed": game["seed"], "elements": [], "journal": []}))
    line: list[Path | str] = [binary, "serve", project, "--port=0", f"--saves={file.parent}"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = urlsplit(server.stdout.readline().split()[-1]).netloc
            refusals = [send_step(address, request) for request in game["requests"]]
        finally:
            server.terminate()
    return refusals, file.read_text(encoding="utf-8")


def send_step(address: str, request: Json) -> str | None:
    connection = http.client.HTTPConnection(address)
    connection.request("GET", "/api/worlds/http/version")
    body = {**json.load(connection.getresponse()), "step": request}
    connection.request("POST", "/api/worlds/http/steps", json.dumps(body), {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer: dict[str, str] = json.load(response)
    connection.close()
    if response.status != http.HTTPStatus.OK and "refusal" not in answer:
        sys.exit(f"{request} has failed: {answer}")
    return answer.get("refusal")


def compare(game: Json, front_ends: dict[str, Callable[[Json], Result]]) -> None:
    expected = [request.pop("refused", None) for request in game["requests"]]
    results = {name: play(game) for name, play in front_ends.items()}
    _, reference = results["Rust"]
    rolls = sum(len(entry.get("rolls", ())) for entry in json.loads(reference)["journal"])
    if not rolls:
        sys.exit(f"{game['set']}: the saved world has no dice to compare")
    for name, (refusals, saved) in results.items():
        if refusals != expected:
            sys.exit(f"{game['set']}: {name} has the refusals {refusals}, and not {expected}")
        if saved != reference:
            lines = difflib.unified_diff(reference.splitlines(True), saved.splitlines(True), "Rust", name)
            sys.exit(f"{game['set']}: the saved worlds differ\n{''.join(lines)}")
    print(f"{game['set']}: {len(expected)} requests and {rolls} rolls are equal in {', '.join(results)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the rulekeeper command")
    parser.add_argument("rust", type=Path, help="play.rs, built")
    parser.add_argument("js", type=Path, help="a folder in which the npm package is installed")
    arguments = parser.parse_args()
    binary = arguments.binary.resolve()
    # Node looks for a package from the script's own folder.
    script = shutil.copy(HERE / "play.mjs", arguments.js)
    for game in json.loads((HERE / "games.json").read_bytes()):
        with tempfile.TemporaryDirectory() as scratch:
            project = Path(scratch, "game")
            subprocess.run([binary, "init", project, "--template", game["set"]], stdout=subprocess.DEVNULL, check=True)
            front_ends: dict[str, Callable[[Json], Result]] = {
                "Rust": partial(through_program, [arguments.rust]),
                "the command": partial(through_command, binary, project),
                "HTTP": partial(through_http, binary, project),
                "Python": through_python,
                "JavaScript": partial(through_program, ["node", script]),
            }
            compare(game, front_ends)


if __name__ == "__main__":
    main()
