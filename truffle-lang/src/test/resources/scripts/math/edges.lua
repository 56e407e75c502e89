-- Each function at the edges of its domain.
local function try(...)
  local results = table.pack(pcall(...))
  if type(results[2]) == "string" then results[2] = results[2]:gsub("^[^:]*:(%d+):", "line %1:") end
  print(table.unpack(results, 1, results.n))
end

local inf, nan = math.huge, 0 / 0
local samples = { 0, -0.0, 3, -3, 2.5, -2.5, 1e-310, 2 ^ 63, -2 ^ 63, math.mininteger, inf, "8" }
for name in ([[abs ceil floor modf frexp sqrt tointeger type deg rad exp log log10 sin cos tan
  asin acos atan sinh cosh tanh]]):gmatch("%w+") do
  local row = {}
  for i, x in ipairs(samples) do
    local first, second = math[name](x)
    row[i] = (first ~= first and "nan" or tostring(first)) .. (second and "," .. second or "")
  end
  print(name, table.concat(row, " "))
  try(math[name])
end

print(math.fmod(-7, 3), math.fmod(7, -3), math.fmod(math.mininteger, -1), math.fmod(-6, 2.0))
print(math.fmod(7.5, 2), math.fmod(1, inf), math.fmod(-0.0, 1), math.fmod(2 ^ 70, 3))
try(math.fmod, 1, 0)
print(math.log(8, 2), math.log(2 ^ -1074, 2), math.log(0, 2), math.log(1000, 10), math.log(9, 3))
print(math.atan(1, -1), math.atan2(-0.0, -1), math.pow(2, 10), math.ldexp(1, -1074))
print(math.ult(1, -1), math.ult(-1, 1), math.maxinteger, math.pi, math.tointeger({}))

print(math.max(1, 1.0), math.min(1.0, 1), math.max(math.maxinteger, 2 ^ 63), math.min(2, nan))
print(math.max(3), math.min(4, 2.5, 9, 7, 1, 8), math.max("pear", "apple"))
try(math.max)
try(math.min, 1, "2")
try(math.floor, {})

local total = 0
for i = -1500, 1500 do
  local x = i % 3 == 0 and i or i / 8
  total = total + math.floor(x) + math.ceil(x) + math.abs(x) + math.max(x, 0) + math.min(i, 5, x)
  total = total + math.fmod(x, 7) + math.modf(x) + math.floor(math.sqrt(i * i) + math.sin(x))
end
print(total)
