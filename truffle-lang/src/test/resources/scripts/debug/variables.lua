-- Locals and upvalues, read and changed under code that is hot.
local function try(...)
  local results = table.pack(pcall(...))
  if type(results[2]) == "string" then results[2] = results[2]:gsub("^[^:]*:(%d+):", "line %1:") end
  print(table.unpack(results, 1, results.n))
end

local function locals(level)
  local found = {}
  for i = 1, math.huge do
    local name, value = debug.getlocal(level + 1, i)
    if not name or name == "(temporary)" then return table.concat(found, " ") end
    found[i] = name .. "=" .. (type(value) == "function" and "function" or tostring(value))
  end
end

local function sample(a, ...)
  local captured = a + 1
  local function reader() return captured end
  print(debug.setlocal(1, 2, "changed"), debug.setlocal(1, -2, "second"), debug.setlocal(1, -3, 0))
  print(locals(1), reader(), ...)
end
sample(1, "x", "y")
print(debug.getlocal(sample, 1), debug.getlocal(sample, 2), debug.getlocal(print, 1))
try(debug.getlocal, 99, 1)
try(debug.setlocal, 1, 1)

local function meddle(i)
  if i == 2000 then debug.setlocal(2, 1, 0.5) end
end
local function count()
  local step, total = 1, 0
  for i = 1, 3000 do
    meddle(i)
    total = total + step
  end
  return total
end
print(count())

local scale, other = 1, 100
local function scaled(n) return n * scale end
local function donor() return other end
local worker = coroutine.wrap(function()
  local total = 0
  for i = 1, 4000 do
    total = total + scaled(1)
    if i % 1000 == 0 then coroutine.yield(total) end
  end
end)
print(worker(), debug.setupvalue(scaled, 1, 10), worker(), scale)
print(debug.upvalueid(scaled, 1) == debug.upvalueid(donor, 1), debug.upvalueid(donor, 2))
debug.upvaluejoin(scaled, 1, donor, 1)
print(debug.upvalueid(scaled, 1) == debug.upvalueid(donor, 1), worker())
other = 1000
print(worker(), debug.getupvalue(scaled, 1))
print(debug.getupvalue(scaled, 2))
try(debug.upvaluejoin, scaled, 2, donor, 1)
try(debug.upvaluejoin, worker, 1, donor, 1)

local suspended = coroutine.create(function(box)
  coroutine.yield()
  return box[1]
end)
coroutine.resume(suspended, {})
collectgarbage()
debug.setlocal(suspended, 1, 1, { "fresh" })
for i = 1, 20000 do scale = { i } end
print(coroutine.resume(suspended))
