"""Converts between indexes into a text and the protocol's positions, which count UTF-16 units."""

from lsprotocol import types

CURSOR = "‸"


def position_of(text: str, index: int) -> types.Position:
    lines = text[:index].split("\n")
    return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


def index_of(text: str, position: types.Position) -> int:
    """Fails for a position past its line's end or within a character, which a lenient editor would hide."""
    lines = text.split("\n")
    units = lines[position.line].removesuffix("\r").encode("utf-16-le")
    assert 2 * position.character <= len(units), f"{position} is past the end of its line"
    start = sum(len(line) + 1 for line in lines[: position.line])
    return start + len(units[: 2 * position.character].decode("utf-16-le"))


def find(text: str, marked: str) -> int:
    """The index of the cursor in the first occurrence of a text with a `‸`, or else of that text's start."""
    return text.index(marked.replace(CURSOR, "")) + max(marked.find(CURSOR), 0)
