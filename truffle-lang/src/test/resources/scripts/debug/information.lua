-- getinfo, traceback and the smaller functions.
local function try(...)
  local results = table.pack(pcall(...))
  if type(results[2]) == "string" then results[2] = results[2]:gsub("^[^:]*:(%d+):", "line %1:") end
  print(table.unpack(results, 1, results.n))
end

local function show(info)
  local fields = {}
  for key, value in pairs(info) do
    fields[#fields + 1] = key .. "=" .. (type(value) == "function" and "function" or tostring(value))
  end
  table.sort(fields)
  print(table.concat(fields, " "))
end

local chunk = load([[
  local object = {}
  function object:inspect(depth, ...)
    if depth > 0 then return (self:inspect(depth - 1)) end
    coroutine.yield(debug.getinfo(1))
  end
  local function start(depth) return object:inspect(depth) end
  start(...)
]], "=sample")
for _, depth in ipairs { 1, 30 } do
  local thread = coroutine.create(chunk)
  show(select(2, coroutine.resume(thread, depth)))
  print(debug.traceback(thread, depth))
end
show(debug.getinfo(table.sort))
show(debug.getinfo(chunk, "L").activelines)
print(debug.getinfo(99), debug.traceback(print) == print)
try(debug.getinfo, 1, "?")
try(debug.getinfo, "x")

local failed = coroutine.create(load("table.sort({ 1, 2 }, function() error() end)", "=sorter"))
coroutine.resume(failed)
print(debug.traceback(failed))

local same = 0
for i = 1, 3000 do
  local function self() return debug.getinfo(1, "f").func, i end
  if self() == self then same = same + 1 end
end
print(same)

print(debug.setmetatable(1, { __index = math, __metatable = "hidden" }), (2.5):floor())
print(getmetatable(0), type(debug.getmetatable(0)), debug.setmetatable(1, nil), getmetatable(0))
try(debug.setmetatable, 1)
print(debug.getregistry()[2] == _G, debug.getregistry()._LOADED == package.loaded)
print(debug.getuservalue(io.stdout), debug.setuservalue(io.stdout, 1), debug.getuservalue(1))
