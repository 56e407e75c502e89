-- Loads and runs a chunk of text or bytecode. Whatever loads must also load from its own dump.
local input = ...
local closable = setmetatable({}, { __close = function() end })
local env = { next = next, pcall = pcall, select = select, closable = closable }
function env.f(...)
  for i = 1, 8 do debug.getlocal(2, i) end
  collectgarbage("step")
  return ...
end

local chunk, message = load(input, "=input", "bt", env)
if not chunk then return assert(type(message) == "string") end
assert(load(string.dump(chunk), "=dump", "b"))
for i = 1, 4 do xpcall(chunk, debug.traceback, i, { i, 2.5, x = "y" }, "text") end
