-- Edits the repository of newShop as a person would. An error ends Neovim with status 1.
local patience = 60000

---@param what string
---@param holds fun(): boolean
local function await(what, holds)
  assert(vim.wait(patience, holds, 20), what .. ": " .. vim.inspect(vim.diagnostic.get()))
end

---@param rule string? nil for no diagnostic in any buffer
---@return vim.Diagnostic
local function await_only(rule)
  await("waiting for " .. tostring(rule), function()
    local all = vim.diagnostic.get()
    return #all == (rule and 1 or 0) and (not rule or all[1].code == rule)
  end)
  return vim.diagnostic.get()[1]
end

---@param method string
---@param row integer from 1
---@param column integer in bytes, from 0
---@return table
local function ask(method, row, column)
  vim.api.nvim_win_set_cursor(0, { row, column })
  local client = vim.lsp.get_clients({ name = "slipway" })[1]
  local answer = assert(client:request_sync(method, vim.lsp.util.make_position_params(0, client.offset_encoding), patience, 0))
  return assert(answer.result, vim.inspect(answer))
end

---@param row integer from 1
---@param text string
local function set_line(row, text)
  vim.api.nvim_buf_set_lines(0, row - 1, row, false, { text })
end

vim.cmd("filetype on")
vim.cmd.edit("deploy/prod/patch.yaml")
assert(await_only("unknown-field").lnum == 4)

vim.api.nvim_win_set_cursor(0, { 5, 0 })
vim.lsp.buf.code_action({
  apply = true,
  ---@param action lsp.CodeAction
  filter = function(action) return action.isPreferred == true end,
})
await_only(nil)
assert(vim.fn.getline(5) == "immutable: true", vim.fn.getline(5))

local hover = ask("textDocument/hover", 5, 2).contents.value
assert(hover:find("deploy/dev: not set", 1, true) and hover:find("deploy/prod: true, from deploy/prod/patch.yaml:5", 1, true), hover)
assert(vim.endswith(ask("textDocument/definition", 4, 9)[1].uri, "deploy/base/web.yaml"))

set_line(5, "bin ")
assert(vim.iter(ask("textDocument/completion", 5, 3)):any(function(item) return item.label == "binaryData" end))

vim.bo.fileformat = "dos"
local line = "data: {a: é😀, b: 1}"
set_line(5, line)
local found = await_only("wrong-type")
assert(line:sub(found.col + 1, found.end_col) == "1", vim.inspect(found))
set_line(5, "immutable: true")
await_only(nil)

-- Another program changes a file that is not open, as a change of branch does.
vim.fn.writefile({ "resources:", "- ../gone" }, "deploy/dev/kustomization.yaml")
assert(vim.endswith(vim.api.nvim_buf_get_name(await_only("render-failed").bufnr), "deploy/dev/kustomization.yaml"))

local client = vim.lsp.get_clients({ name = "slipway" })[1]
client:stop()
await("waiting for the server to end", function() return client:is_stopped() end)
print("every step held")
