-- load, from strings, readers and binary chunks.
local function try(...)
  local results = table.pack(pcall(...))
  if type(results[2]) == "string" then results[2] = results[2]:gsub("^[^:]*:(%d+):", "line %1:") end
  print(table.unpack(results, 1, results.n))
end

local function pieces(...)
  local list, at = table.pack(...), 0
  return function()
    at = at + 1
    collectgarbage()
    return list[at]
  end
end

print(load("return ...")(1, 2))
print(load(pieces("ret", "urn ", 4, 2, "", "never"))())
print(load("return x", "chunk", "t", { x = "own" })())
try(load("return x", "=nothing", "t", nil))
print(load("return +"))
print(load("x =", "@file.lua"))
print(load(pieces("(")))
print(load(pieces({})) == nil)
print(load(function() error(7) end) == nil)
print(load("return 1", "text", "b"))
try(load)
try(load, {})

local captured = 5
local dumped = string.dump(function(n) return n, captured end)
print(load(dumped, "binary", "b", "first upvalue")(3))
print(load(pieces(dumped:sub(1, 9), dumped:sub(10)), "binary", "b", 1)(4))
print(load(dumped, "binary", "t"))
print(load(dumped:sub(1, -3), "=short"))
