-- Rulekeeper in Neovim 0.9 or later. Save this file as `plugin/rulekeeper.lua` in your configuration folder.

vim.filetype.add({ extension = { rhai = "rhai" }, pattern = { [".*/rules/.*%.text"] = "spezialtext" } })

local markers = { "rulekeeper.json", "qvs.json", "frameworks", "scenarios" }
local data = vim.regex(
  [[\v/(frameworks|layouts|scenarios|catalogues|locales)/|/(rulekeeper|qvs|plugins/.*\.plugin)\.json$]]
)

vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("rulekeeper", {}),
  pattern = { "rhai", "spezialtext", "json", "jsonc", "csv", "tsv" },
  callback = function(event)
    local path = vim.fs.normalize(vim.api.nvim_buf_get_name(event.buf))
    if event.match == "rhai" then
      vim.bo[event.buf].commentstring = "// %s"
    elseif event.match ~= "spezialtext" then
      -- Other programs have JSON and CSV too.
      if not (data:match_str(path) and vim.fs.find(markers, { path = vim.fs.dirname(path), upward = true })[1]) then
        return
      elseif event.match == "json" then
        -- A project's JSON may have comments. The new type brings the buffer here again.
        vim.bo[event.buf].filetype = "jsonc"
        return
      end
    end
    -- The server finds each file's project by itself, so one serves them all.
    local server = { name = "rulekeeper", cmd = { "rulekeeper", "lsp" }, root_dir = vim.fn.getcwd() }
    vim.lsp.start(server, { bufnr = event.buf })
  end,
  nested = true,
})
