-- A workload for the start-up cache that touches what large programs do and benchmarks do not:
-- sites that see many shapes and callees, loaded code, errors, and most of the library.
local Base = {}
Base.__index = Base
Base.__eq = function(a, b) return a.id == b.id end
Base.__lt = function(a, b) return a.id < b.id end
Base.__len = function(a) return a.id end
Base.__call = function(a, n) return a.id + n end
Base.__concat = function(a, b) return tostring(a) .. tostring(b) end
Base.__tostring = function(a) return "#" .. a.id end
Base.__close = function(a) a.closed = true end

local TEMPLATE = [==[
local Base, seed = ...
local Class = setmetatable({ limits = { low = 1.5, high = { 2, 3, "four" } } }, Base)
Class.__index = Class
local function sum(...)
  local total = 0
  for i = 1, select("#", ...) do total = total + (select(i, ...)) end
  return total, ...
end
function Class:visit(node, depth) -- A comment.
  local kind, text = type(node), '\t' .. [[long]] .. "\65"
  if kind == "table" and depth < 3 then
    for key, child in pairs(node) do self[key] = self:visit(child, depth + 1) or false end
  elseif kind ~= "number" or not (node >= 0x10 and node <= 1e3) then
    return #text
  else
    repeat node = node // 2 | 1 ~ seed % 2 until node < 4
    while true do if node > 0 then goto done end node = -node / 2 + 1 end
    ::done::
  end
  return (sum(depth, self.NAME, seed))
end
return setmetatable({ id = seed, NAME = 1 }, Class)
]==]

local function loadClasses(count)
  local objects = {}
  for i = 1, count do
    objects[i] = assert(load((TEMPLATE:gsub("NAME", "field" .. i))))(Base, i)
  end
  return objects
end

local function useStrings(i)
  local line = ("%5d %s %q %.2f %g %x %.17g"):format(i, "word", "a\nb", i / 3, i / 7, i, i / 9)
  local parts = {}
  for word in line:gmatch("%S+") do table.insert(parts, word:upper():reverse():lower()) end
  table.sort(parts)
  local text = table.concat(parts, ", "):gsub("%d+", tonumber):gsub("[^%w]", { [","] = ";" })
  local a, b = text:rep(2):byte(1, 2)
  local found = text:find("word", 1, true) or text:find("%s*(%a+)") or 0
  local name = line:match("^%s*(%d+)") .. string.char(a, b) .. utf8.char(i) .. tostring(i + 0.5)
  return #name:sub(2, -2) + found + string.unpack("i4", string.pack("i4", i)) + tonumber("1.5e1")
end

local function useTables(i, cache)
  local list = table.pack(table.unpack({ i, i + 0.5, "three", true }))
  table.insert(list, 1, table.remove(list))
  table.move(list, 1, 3, 2)
  cache[i * 7919 % 4096], cache["key" .. i], cache[list] = list, i, rawlen(list)
  cache["key" .. i - 50] = nil
  rawset(list, "next", rawget(cache, i))
  for index, value in ipairs(list) do list[index] = next(list, index) and value end
  return math.max(math.floor(i / 3), math.min(math.abs(-i), math.ceil(math.sqrt(i)))) + i ^ 0.3
end

local function useControl(i)
  local a <close> = setmetatable({ id = i }, Base)
  local b = setmetatable({ id = i % 5 }, Base)
  local ok = pcall(error, { code = i }) or pcall(function() return a.missing.field end)
  xpcall(function() error("failed") end, debug.traceback)
  local numbers = coroutine.wrap(function() for n = 1, 3 do coroutine.yield(n) end end)
  return ok or a == b or a < b or #(a .. b) + a(#b) + numbers() + numbers()
end

local objects, kept, round = loadClasses(12), {}, 0
local data = { size = 100, name = "tree", { 1, 2.5, { deep = 300 } }, flags = { true, false } }

return function()
  round = round + 1
  local cache = setmetatable({}, round % 4 == 0 and { __mode = "k" } or nil)
  for i = 1, 300 do
    objects[i % #objects + 1]:visit(data, 0)
    useStrings(i)
    useTables(i, cache)
    useControl(i)
  end
  kept[round % 16] = { cache, loadClasses(4) }
  collectgarbage(round % 8 == 0 and "collect" or "count")
end
