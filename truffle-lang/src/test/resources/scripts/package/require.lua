local base = os.tmpname()
local made = { base }
local function module(name, text)
  made[#made + 1] = base .. name
  assert(io.open(base .. name, "w")):write(text):close()
end
local function show(...)
  local values = table.pack(...)
  for i = 1, values.n do values[i] = tostring(values[i]):gsub(base, "BASE") end
  print(table.concat(values, " | "))
end
package.path, package.cpath = base .. "?.lua", "/none/?.so"

module("counted.lua", "loads = (loads or 0) + 1 return table.concat({...}, ' ')")
show(require "counted")
show(loads, require "counted")
module("silent.lua", "")
show(require "silent")
module("own.lua", "package.loaded[...] = false")
show(require "own")
module("broken.lua", "x = = 1")
show(pcall(require, "broken"))
module("failing.lua", "error('inside')")
show(pcall(require, "failing"))
show(pcall(require, "absent.part"))

function package.preload.ready(...) return select("#", ...) end
show(require "ready")
table.insert(package.searchers, function(name) return string.upper, name .. "!" end)
show(require "anything")

show(package.searchpath("x-y", "/none/?;;/none/?/?", "-", "_"))
show(package.searchpath("own", package.path))
package.path = nil
show(pcall(require, "other"))
package.searchers = nil
show(pcall(require, "other"))
print(package.config)
for _, name in ipairs(made) do assert(os.remove(name)) end
