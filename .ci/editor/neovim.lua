-- Works on a fresh keeper project, whose folder is the argument, with the lines of `editors/neovim.lua` loaded.

local game = assert(vim.loop.fs_realpath(arg[1]))
-- This only keeps a silent server from holding up the run for ever.
local PATIENCE = 120000

local function clients()
  return (vim.lsp.get_clients or vim.lsp.get_active_clients)({ bufnr = 0 })
end

local function await(what, condition)
  assert(vim.wait(PATIENCE, condition, 10), "waited in vain for " .. what)
end

local function expect(actual, expected)
  assert(vim.deep_equal(actual, expected), vim.inspect(actual) .. " is not " .. vim.inspect(expected))
end

local function open(path)
  vim.fn.mkdir(vim.fs.dirname(game .. "/" .. path), "p")
  vim.cmd.edit(vim.fn.fnameescape(game .. "/" .. path))
end

local function attach(path, filetype)
  open(path)
  expect(vim.bo.filetype, filetype)
  await("the server in " .. path, function()
    return #clients() == 1 and clients()[1].initialized
  end)
  return clients()[1].id
end

local function ask(method, pattern)
  assert(vim.fn.search(pattern, "cew") > 0, pattern)
  local answers = assert(vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(0, "utf-16"), PATIENCE))
  local answer = answers[clients()[1].id]
  return assert(answer.result, vim.inspect(answer))
end

local server = attach("rules/keeper/keeper.rhai", "rhai")

local places = ask("textDocument/definition", [[self\.gra]])
local place = vim.lsp.util.locations_to_items(places[1] and places or { places }, "utf-16")[1]
expect({ place.filename, place.text:match('"(%a+)"') }, { game .. "/frameworks/keeper/keeper.json", "grace" })

local line = 'fn motto(self) { "Möwe 🎲" + self.grcae }'
vim.api.nvim_buf_set_lines(0, -1, -1, true, { line })
await("a diagnostic", function()
  return #vim.diagnostic.get(0) > 0
end)
local finding = vim.diagnostic.get(0)[1]
expect({ finding.code, line:sub(finding.col + 1, finding.end_col) }, { "reference.field", "grcae" })

local completions = ask("textDocument/completion", [[self\.grc]])
local grace = vim.tbl_filter(function(item)
  return item.label == "grace"
end, completions.items or completions)[1]
assert(grace, "`grace` is not offered")
vim.lsp.util.apply_text_edits({ grace.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
expect(vim.fn.getline("$"), (line:gsub("grcae", "grace")))
await("the diagnostic to go", function()
  return #vim.diagnostic.get(0) == 0
end)

expect(attach("frameworks/keeper/keeper.json", "jsonc"), server)
expect(attach("rules/keeper/hail.text", "spezialtext"), server)
expect(attach("catalogues/oils.csv", "csv"), server)
open("schemas/framework.schema.json")
expect({ vim.bo.filetype, clients() }, { "json", {} })

io.stdout:write("Neovim got a definition, a diagnostic and a completion.\n")
