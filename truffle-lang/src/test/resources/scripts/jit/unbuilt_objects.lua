-- An object that compiled code has not built outlives the code that would have made it.
local function wait(now, action)
  if now then
    action()
    collectgarbage()
    collectgarbage()
    for i = 1, 50 do load("return { reuse" .. i .. " = function() end }")() end
  end
end

local makers = {}
local function forget() makers[1] = nil end
local function use(now, n)
  local record, closure = makers[1](n)
  coroutine.wrap(wait)(now, forget)
  return record.unusual + record.fields + closure()
end

makers[1] = load([[
  return function(n) return { unusual = n, fields = 2 }, function() return n * 10 end end
]])()
for i = 1, 5000 do use(false, i) end
print(use(true, 4))
