-- sort orders any input, and leaves ties where Lua 5.4 does.
math.randomseed(11)
local function check(list, less)
  table.sort(list, less)
  for i = 2, #list do
    assert(not (less or function(a, b) return a < b end)(list[i], list[i - 1]))
  end
  return list
end

for size = 0, 40 do
  local numbers, words = {}, {}
  for i = 1, size do numbers[i], words[i] = math.random(20), tostring(math.random(1000)) end
  check(numbers)
  check(words, function(a, b) return a > b end)
end

local records = {}
for i = 1, 60 do records[i] = { key = math.random(5), id = i } end
check(records, function(a, b) return a.key < b.key end)
for i = 1, #records do records[i] = records[i].id end
print(table.concat(records, " "))

-- The comparator decides values as late as it can, always making the pivot small.
local size, decided, candidate = 1500, 0, nil
local items, values = {}, {}
for i = 1, size do items[i], values[i] = i, math.huge end
table.sort(items, function(a, b)
  if values[a] == math.huge and values[b] == math.huge then
    decided = decided + 1
    values[a == candidate and a or b] = decided
  end
  candidate = values[a] == math.huge and a or values[b] == math.huge and b or candidate
  return values[a] < values[b]
end)
local seen = {}
for i = 1, size do
  assert(not seen[items[i]] and (i == 1 or values[items[i - 1]] <= values[items[i]]))
  seen[items[i]] = true
end
print(#seen)
