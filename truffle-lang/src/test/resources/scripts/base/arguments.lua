-- assert, error, select and type.
local function try(...)
  local results = table.pack(pcall(...))
  if type(results[2]) == "string" then results[2] = results[2]:gsub("^[^:]*:(%d+):", "line %1:") end
  print(table.unpack(results, 1, results.n))
end

try(assert, 1, 2, 3)
try(assert)
try(assert, false)
try(assert, nil, nil)
try(function() assert(false) end)
try(function() assert(nil, "said so", "ignored") end)
print(type(select(2, pcall(assert, false, {}))))

local function raise(level) error("raised", level) end
for level = 0, 3 do
  try(function() raise(level) end)
end
try(error)
try(error, 42)
try(error, "x", "y")

print(select("#"), select("#", nil, nil))
print(select(2, "a", "b", "c"))
print(select(-1, "a", "b", "c"))
print(select(9, "a"))
print(select("2", "a", "b"), select(2.0, "a", "b"))
try(select, 0)
try(select, -3, "a", "b")
try(select, 1.5)
try(select)

try(type)
local samples = table.pack(nil, true, 1, 1.5, 1 << 60, "", ("x"):rep(99), {}, print, io.stdout,
  coroutine.create(print))
local counts, failures = {}, 0
for i = 1, 3000 do
  local kind = type(select(i % samples.n + 1, table.unpack(samples, 1, samples.n)))
  counts[kind] = (counts[kind] or 0) + 1
  if not pcall(assert, i % 7 > 0, "seventh") then failures = failures + 1 end
end
for kind in ("nil boolean number string table function userdata thread"):gmatch("%a+") do
  print(kind, counts[kind])
end
print(failures)
