-- The life of a coroutine, and what each function says of it.
local function try(...)
  local results = table.pack(pcall(...))
  if type(results[2]) == "string" then results[2] = results[2]:gsub("^[^:]*:(%d+):", "line %1:") end
  print(table.unpack(results, 1, results.n))
end

local main, isMain = coroutine.running()
print(type(main), isMain, coroutine.isyieldable(), coroutine.status(main))

local outer
outer = coroutine.create(function(...)
  print(select(2, coroutine.running()), coroutine.isyieldable(), coroutine.status(outer))
  coroutine.wrap(function()
    print(coroutine.status(outer), coroutine.status(main), coroutine.isyieldable(main))
    print(coroutine.resume(outer))
    try(coroutine.close, outer)
  end)()
  return coroutine.yield(...)
end)
print(coroutine.status(outer), coroutine.isyieldable(outer))
print(coroutine.resume(outer, 1, nil))
print(coroutine.resume(outer, "back"))
print(coroutine.status(outer), coroutine.resume(outer))

local waiting = coroutine.create(function()
  local guard <close> = setmetatable({}, { __close = function() error("on close", 0) end })
  coroutine.yield()
end)
coroutine.resume(waiting)
print(coroutine.close(waiting))
print(coroutine.close(waiting), coroutine.status(waiting))

try(coroutine.create)
try(coroutine.wrap, {})
try(coroutine.status, 1)
try(coroutine.isyieldable, nil)
try(coroutine.yield)
try(coroutine.wrap(function() table.sort({ 1, 2 }, coroutine.yield) end))

local total = 0
for n in coroutine.wrap(function() for i = 1, 3000 do pcall(coroutine.yield, i) end end) do
  total = total + n
end
print(total)

local ticker = coroutine.create(function()
  while coroutine.isyieldable() and not select(2, coroutine.running()) and total > 0 do
    total = total - 1500
    coroutine.yield(coroutine.status(coroutine.running()))
  end
end)
local turns = 0
while coroutine.status(ticker) ~= "dead" and coroutine.running() == main do
  if select(2, coroutine.resume(ticker)) == "running" then turns = turns + 1 end
end
print(turns)
