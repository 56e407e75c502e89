-- tostring and tonumber.
local function try(...)
  local results = table.pack(pcall(...))
  if type(results[2]) == "string" then results[2] = results[2]:gsub("^[^:]*:(%d+):", "line %1:") end
  print(table.unpack(results, 1, results.n))
end

print(tostring(nil), tostring(false), tostring(-0.0), tostring(1e100), tostring(math.mininteger))
print(tostring({}):match("^table: 0x%x+$") ~= nil, tostring(print):match("^function: ") ~= nil)
print(tostring(setmetatable({}, { __name = "Point" })):match("^%a+"))
try(tostring)
try(tostring, setmetatable({}, { __tostring = function() return 12 end }))
try(tostring, setmetatable({}, { __tostring = function() return {} end }))
try(tostring, setmetatable({}, { __tostring = 1 }))
try(coroutine.wrap(function()
  return tostring(setmetatable({}, { __tostring = coroutine.yield }))
end))

for _, text in ipairs { "10", " 0x1p4 ", "1e", "", "9223372036854775808", "0x", "1 2", "1\0" } do
  print(tonumber(text))
end
print(tonumber(nil), tonumber({}), tonumber(2.5))
print(tonumber("ff", 16), tonumber(" -Zz ", 36), tonumber("+101", 2), tonumber("8", 8))
print(tonumber("", 10), tonumber("-", 10), tonumber("1.0", 10), tonumber("1\0", 10))
print(tonumber("1ffffffffffffffff", 16))
try(tonumber)
try(tonumber, 10, 10)
try(tonumber, "1", 1)
try(tonumber, "1", 37)

local Shown = { __tostring = function(self) return "#" .. self.n end }
local total = 0
for i = 1, 3000 do
  total = total + tonumber(tostring(i)) + tonumber(("%x"):format(i), 16)
  total = total + #tostring(setmetatable({ n = i }, Shown)) + #tostring(i / 4)
end
print(total)
