"""Runs the command under test."""

import os
import subprocess
from pathlib import Path

RULEKEEPER = os.environ["RULEKEEPER"]


def rulekeeper(folder: Path, *arguments: str) -> str:
    """Returns what the command printed, and fails unless it succeeded."""
    done = subprocess.run([RULEKEEPER, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
