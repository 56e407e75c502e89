-- A message handler that compiled code never allocated still shares its variables with its maker.
local function fail(i)
  if i % 2 == 0 then error("even") end
end

-- More callees than a call site remembers, so that the error comes from a frame of its own.
local callees = {}
for i = 1, 8 do
  callees[i] = load("local f = ...; return function(i) return f(i) end")(fail)
end

local function attempt(i)
  local seen, box = 0, {n = 0}
  local _, result = xpcall(callees[i % 8 + 1], function()
    seen, box.n = seen + 1, 5
    return box
  end, i)
  return seen + box.n + (result == box and 100 or 0)
end

local sum = 0
for i = 1, 3000 do sum = sum + attempt(i) end
print(sum)
