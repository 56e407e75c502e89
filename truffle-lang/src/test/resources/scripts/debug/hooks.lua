-- The events that hooks get, and what they can see.
local function try(...)
  local results = table.pack(pcall(...))
  if type(results[2]) == "string" then results[2] = results[2]:gsub("^[^:]*:(%d+):", "line %1:") end
  print(table.unpack(results, 1, results.n))
end

local function trace(mask, body, ...)
  local events = {}
  local thread = coroutine.create(body)
  debug.sethook(thread, function(event, line)
    local info = debug.getinfo(2, "nr")
    local values = {}
    for i = 1, info.ntransfer do
      values[i] = type((select(2, debug.getlocal(2, info.ftransfer + i - 1))))
    end
    events[#events + 1] = line or ("%s %s(%s)"):format(event, info.name, table.concat(values, ","))
  end, mask)
  assert(coroutine.resume(thread, ...))
  print(table.concat(events, "; "))
end

trace("l", function()
  local n = 0
  for _, v in ipairs { 1, 2 } do
    n = n + v
  end
  while n > 1 do n = n - 1 end
  return n
end)

local function less(a, b) return a < b end
local function forward(...) return less(...) end
trace("cr", function(list)
  table.sort(list, forward)
  return #list, math.max("a", "b")
end, { 2, 1 })

local function spin() while true do end end
local limited = coroutine.create(spin)
debug.sethook(limited, function() error("out of time", 0) end, "", 5000)
print(coroutine.resume(limited))
print(select(2, debug.gethook(limited)))

local lines = 0
for i = 1, 3000 do
  if i == 2990 then debug.sethook(function() lines = lines + 1 end, "l") end
end
debug.sethook()
print(lines, debug.gethook())
try(debug.sethook, print)
try(debug.sethook, 1, "l")
