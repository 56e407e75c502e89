-- A seed gives the sequence that it gives in Lua 5.4.
local function try(...)
  local results = table.pack(pcall(...))
  if type(results[2]) == "string" then results[2] = results[2]:gsub("^[^:]*:(%d+):", "line %1:") end
  print(table.unpack(results, 1, results.n))
end

print(math.randomseed(2024, 7))
print(math.random(), math.random(0), math.random(6), math.random(-5, 5), math.random(3, 3))
print(math.random(math.mininteger, math.maxinteger), math.random(0, math.maxinteger))
local mixed, sum = 0, 0
for i = 1, 3000 do
  mixed = mixed * 31 + math.random(i) + math.random(-i, 1 << i % 63)
  sum = sum + math.random()
end
print(mixed, sum)

local first, second = math.randomseed()
local drawn = math.random(0)
math.randomseed(first, second)
print(drawn == math.random(0))

try(math.random, 2, 1)
try(math.random, -1)
try(math.random, 1, 2, 3)
try(math.random, 0.5)
try(math.randomseed, 0.5)
