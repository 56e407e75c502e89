-- Strings in arithmetic, through the metamethods that the string library sets.
print("10" + 1, "10" - "2.5", "0x10" * 2, "7" // "2", "7" % "-2", "1" / "4", "2" ^ "3", -" 5 ")
print("9223372036854775807" + 1, "1e2" + 0, math.type("3" * 1))
local function message(f) return (select(2, pcall(f)):gsub("^.-:%d+: ", "")) end
print(message(function() return "a" + 1 end))
print(message(function() return "1" * {} end))
print(message(function() return {} // "1" end))
print(message(function() return -"1\0" end))
print(message(function() return "1" // 0 end))
print(message(function() return "1" % 0 end))

local other = setmetatable({}, { __sub = function(a, b) return type(a) .. "-" .. type(b), 0 end })
print("1" - other, other - "1", "x" - other)
local yielding = setmetatable({}, { __add = function() coroutine.yield() end })
print(coroutine.resume(coroutine.create(function() return "1" + yielding end)))
print(getmetatable("").__index == string, getmetatable("").__band)
