"""Gives each test a server and a project of its own."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

import pytest
import pytest_lsp
from command import RULEKEEPER, rulekeeper
from editor import PATIENCE, Editor
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient


@pytest_lsp.fixture(config=ClientServerConfig(server_command=[RULEKEEPER, "lsp"]))  # type: ignore[untyped-decorator]
async def client(lsp_client: LanguageClient, tmp_path: Path) -> AsyncIterator[None]:
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities, root_uri=tmp_path.as_uri()))
    yield
    await asyncio.wait_for(lsp_client.shutdown_session(), PATIENCE)


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    """The name needs escapes in a URI."""
    return tmp_path.resolve() / "Möwen Turm"


@pytest.fixture
def editor(client: LanguageClient, folder: Path) -> Editor:
    rulekeeper(folder.parent, "init", folder.name)
    return Editor(client, folder)


@pytest.fixture
def addon(client: LanguageClient, tmp_path: Path) -> Editor:
    rulekeeper(tmp_path, "init", "house", "--uses", "srd5")
    return Editor(client, tmp_path.resolve() / "house")


@pytest.fixture
def game(client: LanguageClient, folder: Path) -> Editor:
    rulekeeper(folder.parent, "qvs", "demo", folder.name, "--ships", "100")
    rulekeeper(folder.parent, "qvs", "init", folder.name)
    return Editor(client, folder)
