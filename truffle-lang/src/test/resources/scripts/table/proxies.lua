-- The table functions reach every element through metamethods, in Lua's order.
local log = {}
local function proxy(backing)
  return setmetatable({}, {
    __len = function() log[#log + 1] = "#" return #backing end,
    __index = function(_, i) log[#log + 1] = "r" .. i return backing[i] end,
    __newindex = function(_, i, v) log[#log + 1] = "w" .. i backing[i] = v end,
  })
end
local function report(...)
  print(table.concat(log, " "), ...)
  log = {}
end

local list = proxy { "a", "b", "c" }
report(table.insert(list, "d"))
report(table.insert(list, 2, "e"))
report(table.remove(list))
report(table.remove(list, 1))
report(table.concat(list, "+"))
report(pcall(table.concat, list, "+", 2, 9))
report(table.unpack(list))
report(table.unpack(list, 2, 4))
report(table.move(list, 1, 3, 2) == list)
report(table.move(list, 2, 4, 1) == list)
report(table.move(list, 1, 2, 2, {})[3])
table.sort(list)
log = {}
report(table.unpack(list))

local padded = setmetatable({ 1, nil, 3 }, { __index = function(_, i) return -i end })
print(table.concat(padded, " ", 1, 4), table.unpack(padded, 1, 4))
print(coroutine.resume(coroutine.create(table.unpack), setmetatable({}, { __len = coroutine.yield })))
