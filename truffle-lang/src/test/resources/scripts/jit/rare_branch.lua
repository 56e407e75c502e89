-- A branch whose other side is not compiled takes that side only when its own test says so.
local missed
local function add(sum, value)
  if value == nil then
    missed = sum
    return sum
  end
  return sum + value
end

add(add(0, 1), nil)
local sum, values = 0, {}
for i = 1, 300000 do values[i] = i end
values[250000] = 0.5
for i = 1, #values do sum = add(sum, values[i]) end
print(sum, missed)
