-- An integer that one test has confined to 0 or 1 is no truth value outside that test.
local function f(x)
  local s, i = 0, 0
  while true do
    if x < 0 or x > 1 then break end
    if x == 0 then s = s - 1 end
    s, i = s + x + 2, i + 1
    if i > 20 then break end
  end
  return s + x * 1000
end

-- It has seen too many callees to inline one.
local function far(g, ...) return g(...) end
for _, g in ipairs{type, tostring, tonumber, math.abs, math.sqrt, math.type, math.exp} do far(g, 1) end

local inputs, sum = {-3, 1, 1, -3}, 0
for i = 1, 3000 do sum = sum + far(f, inputs[i % 4 + 1]) end
print(sum)
