-- Metatables, and the functions that pass over them.
local function try(...)
  local results = table.pack(pcall(...))
  if type(results[2]) == "string" then results[2] = results[2]:gsub("^[^:]*:(%d+):", "line %1:") end
  print(table.unpack(results, 1, results.n))
end

local loud = {
  __index = function() return "inherited" end,
  __newindex = function() error("intercepted") end,
  __len = function() return 99 end,
  __eq = function() return true end,
}
local a, b = setmetatable({}, loud), setmetatable({}, loud)
print(a.x, rawget(a, "x"), #a, rawlen(a), rawlen("four"), a == b, rawequal(a, b), rawequal(a, a))
print(rawset(a, 1.0, "one") == a, a[1], rawequal(1, 1.0), rawequal(0 / 0, 0 / 0))
print(rawequal(("x"):rep(99), ("x"):rep(99)), rawequal(1 << 60, 1 << 60))
try(rawset, a, nil, 1)
try(rawset, a, 0 / 0, 1)
try(rawset, a, 1)
try(rawget, "", 1)
try(rawlen, 1)
try(rawequal, 1)

local locked = setmetatable({}, { __metatable = false })
print(getmetatable(locked), getmetatable(1), getmetatable("").__index == string)
try(setmetatable, locked, nil)
try(setmetatable, {})
try(setmetatable, {}, 1)
try(setmetatable, "", {})
try(getmetatable)
print(getmetatable(setmetatable(a, nil)))

-- A metatable that gains protection, and a global that is replaced, while the code is hot.
local Class, refused, sum = {}, 0, 0
local object = setmetatable({}, Class)
step = 1
for i = 1, 3000 do
  if i == 2000 then Class.__metatable = "private" end
  if i % 1000 == 0 then rawset(_G, "step", i) end
  if not pcall(setmetatable, object, Class) then refused = refused + 1 end
  sum = sum + step + setmetatable({}, { __index = { unit = 1 } }).unit
end
print(refused, sum, getmetatable(object))
