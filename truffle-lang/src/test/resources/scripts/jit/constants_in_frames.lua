-- A local keeps its object alive, even where compiled code knows that object as a constant.
local function pause(now, action)
  if now then
    action()
    collectgarbage()
    collectgarbage()
  end
end
local function opaque(...) return select(2, assert(xpcall(pause, print, ...))) end

local captured = { "captured" }
local function dropCaptured() captured = { "other" } end
local function fromUpvalue(now)
  local held = captured
  coroutine.wrap(opaque)(now, dropCaptured)
  return held[1]
end

Global = { "global" }
local function dropGlobal() Global = nil end
local function inUnbuiltTable(now)
  local box = { held = Global }
  coroutine.wrap(opaque)(now, dropGlobal)
  return box.held[1]
end

local weak = setmetatable({}, { __mode = "v" })
local module = { name = function() return "module" end }
weak.module = module
local suspended = coroutine.wrap(function()
  local function step()
    local held = module
    coroutine.yield()
    return held.name()
  end
  for _ = 1, 5000 do step() end
  return step(), weak.module ~= nil
end)

for _, f in ipairs({ fromUpvalue, inUnbuiltTable }) do
  for _ = 1, 5000 do f(false) end
  print(f(true))
end
for _ = 1, 5001 do suspended() end
pause(true, function() module = nil end)
print(weak.module ~= nil, (suspended()))
