-- The special cases of the elementary functions, and that a hot loop gives the bits of a cold one.
local inf = math.huge
local edges = { 0.0, -0.0, 1, -1, 2, -3, 0.5, 1e-9, 5e-324, 1e-310, 1e22, 709.7, -745, -800, math.pi, inf, -inf }

for _, x in ipairs(edges) do
  print(x, math.sin(x), math.cos(x), math.tan(x), math.exp(x), math.atan(x))
  if x >= 0 then
    print(math.log(x), math.log(x, 2), math.log(x, 10))
  end
end
for _, a in ipairs({ 0.0, -0.0, 1.0, -1.0, -2.0, 8.0, 1e300, inf, -inf }) do
  for _, b in ipairs({ 0.0, -0.0, 3.0, -4.0, 1 / 3, 1e300, -inf }) do
    print(a, b, a ^ b, math.atan(a, b), math.fmod(a, b), a % b)
  end
end

local function bits(i)
  local x = i * 0.37 - 20
  local size = math.abs(x)
  return string.pack(("d"):rep(10), math.sin(x), math.cos(x), math.tan(x), math.exp(x), math.log(size),
    math.log(size, 2), math.log(size, 10), size ^ x, math.atan(x, 7 - x), x % -0.3)
end
local cold, differences = {}, 0
for _ = 1, 200 do
  for i = 1, 100 do
    cold[i] = cold[i] or bits(i)
    differences = differences + (bits(i) == cold[i] and 0 or 1)
  end
end
print(differences)
