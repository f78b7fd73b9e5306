"""An editor's buffers on top of the client of pytest-lsp. Paths start at the editor's folder, and `‸` is the cursor."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import unquote, urlparse

from lsprotocol import types
from positions import CURSOR, find, index_of, position_of
from pytest_lsp import LanguageClient

# This only keeps a silent server from holding up the run for ever.
PATIENCE = 120
LANGUAGES = {".rhai": "rhai", ".text": "spezialtext", ".json": "jsonc", ".csv": "csv"}


class Editor:
    def __init__(self, client: LanguageClient, folder: Path) -> None:
        self.client = client
        self.folder = folder
        self.buffers: dict[str, str] = {}
        self.version = 0

    def uri(self, path: str) -> str:
        return (self.folder / path).as_uri()

    def path(self, uri: str) -> str:
        return Path(unquote(urlparse(uri).path)).relative_to(self.folder).as_posix()

    def text(self, path: str) -> str:
        return self.buffers[path] if path in self.buffers else (self.folder / path).read_bytes().decode()

    def write(self, path: str, text: str) -> None:
        """Changes the disk as another program would, without a word to the server."""
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(text.encode())

    def open(self, path: str) -> types.TextDocumentIdentifier:
        if path not in self.buffers:
            self.buffers[path] = self.text(path)
            item = types.TextDocumentItem(self.uri(path), LANGUAGES[Path(path).suffix], self.version, self.text(path))
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return types.TextDocumentIdentifier(self.uri(path))

    def close(self, path: str) -> None:
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.open(path)))
        del self.buffers[path]

    def save(self) -> None:
        for path, text in self.buffers.items():
            self.write(path, text)
            self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.open(path)))

    def edit(self, path: str, span: types.Range, new: str) -> None:
        uri = self.open(path).uri
        text = self.text(path)
        self.buffers[path] = text[: index_of(text, span.start)] + new + text[index_of(text, span.end) :]
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(version=self.version, uri=uri)
        change = types.TextDocumentContentChangePartial(range=span, text=new)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def replace(self, path: str, old: str, new: str) -> None:
        text = self.text(path)
        start = text.index(old)
        self.edit(path, types.Range(position_of(text, start), position_of(text, start + len(old))), new)

    def append(self, path: str, new: str) -> None:
        end = position_of(self.text(path), len(self.text(path)))
        self.edit(path, types.Range(end, end), new)

    def apply(self, edit: types.WorkspaceEdit | None) -> None:
        assert edit and edit.changes
        for uri, changes in edit.changes.items():
            # All ranges are of the text before the edit, so the last one goes first.
            for change in sorted(changes, key=lambda change: change.range.start)[::-1]:
                self.edit(self.path(uri), change.range, change.new_text)

    def at(self, path: str, marked: str) -> tuple[types.TextDocumentIdentifier, types.Position]:
        return self.open(path), position_of(self.text(path), find(self.text(path), marked))

    def covered(self, path: str, span: types.Range) -> str:
        text = self.text(path)
        return text[index_of(text, span.start) : index_of(text, span.end)]

    def line(self, path: str, span: types.Range) -> str:
        return self.text(path).split("\n")[span.start.line].strip()

    def shown(self, path: str) -> Sequence[types.Diagnostic]:
        return next((found for uri, found in self.client.diagnostics.items() if self.path(uri) == path), [])

    async def until(self, condition: Callable[[], object]) -> None:
        """Waits until published diagnostics make the condition true."""
        try:
            async with asyncio.timeout(PATIENCE):
                while not condition():
                    await self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        except TimeoutError:
            raise AssertionError(f"the diagnostics stayed at {self.client.diagnostics}") from None

    async def finding(self, path: str, code: str | None = None) -> types.Diagnostic:
        def matching() -> list[types.Diagnostic]:
            return [found for found in self.shown(path) if code in (None, found.code)]

        await self.until(matching)
        return matching()[0]

    async def all_clear(self) -> None:
        """Waits for the findings to go. There must be some, or this would prove nothing."""
        assert any(self.client.diagnostics.values())
        await self.until(lambda: not any(self.client.diagnostics.values()))

    async def completions(self, path: str, marked: str) -> dict[str, types.CompletionItem]:
        answer = await self.client.text_document_completion_async(types.CompletionParams(*self.at(path, marked)))
        return {
            item.label: item for item in (answer.items if isinstance(answer, types.CompletionList) else answer or [])
        }

    async def offers(self, path: str, marked: str) -> set[str]:
        """Types at the end of the file, and returns the labels that are offered at the cursor."""
        self.append(path, marked.replace(CURSOR, ""))
        return set(await self.completions(path, marked))

    async def complete(self, path: str, marked: str, label: str) -> None:
        edit = (await self.completions(path, marked))[label].text_edit
        assert isinstance(edit, types.TextEdit)
        self.edit(path, edit.range, edit.new_text)

    async def quick_fix(self, path: str, finding: types.Diagnostic) -> None:
        params = types.CodeActionParams(self.open(path), finding.range, types.CodeActionContext([finding]))
        actions = await self.client.text_document_code_action_async(params)
        assert actions and isinstance(actions[0], types.CodeAction)
        assert actions[0].kind == types.CodeActionKind.QuickFix
        self.apply(actions[0].edit)

    def places(self, answer: object) -> list[tuple[str, str]]:
        """The path and the line's text of each location."""
        places = []
        for location in answer if isinstance(answer, Sequence) else [answer] if answer else []:
            assert isinstance(location, types.Location)
            places.append((self.path(location.uri), self.line(self.path(location.uri), location.range)))
        return places

    async def definitions(self, path: str, marked: str) -> list[tuple[str, str]]:
        params = types.DefinitionParams(*self.at(path, marked))
        return self.places(await self.client.text_document_definition_async(params))

    async def references(self, path: str, marked: str, *, declaration: bool) -> list[tuple[str, str]]:
        params = types.ReferenceParams(types.ReferenceContext(declaration), *self.at(path, marked))
        return self.places(await self.client.text_document_references_async(params))

    async def hover(self, path: str, marked: str) -> str:
        answer = await self.client.text_document_hover_async(types.HoverParams(*self.at(path, marked)))
        assert answer and isinstance(answer.contents, types.MarkupContent)
        return answer.contents.value

    async def rename(self, path: str, marked: str, name: str) -> None:
        self.apply(await self.client.text_document_rename_async(types.RenameParams(*self.at(path, marked), name)))

    async def lenses(self, path: str) -> Sequence[types.CodeLens]:
        return await self.client.text_document_code_lens_async(types.CodeLensParams(self.open(path))) or []

    async def run_scenarios(self, path: str, *scenario: str) -> object:
        params = types.ExecuteCommandParams("rulekeeper.runScenarios", [self.open(path).uri, *scenario])
        return await self.client.workspace_execute_command_async(params)
