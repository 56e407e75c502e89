-- A loop that never repeats leaves its checkpoint in the block before the next loop.
local function walk(n)
  local first = 0
  for i = 1, 1 do first = first + i end
  local point = {x = first}
  for i = 1, n do
    point = {x = point.x + i}
  end
  return point.x
end

local sum = 0
for i = 1, 3000 do sum = sum + walk(i % 5 + 2) end
print(sum)
