-- Protected calls nest about 200 deep, counted afresh wherever a coroutine is resumed.
local function descend(depth, action)
  if depth == 0 then return action() end
  local ok, result = pcall(descend, depth - 1, action)
  if not ok then error(result, 0) end
  return result
end
local function fits(depth) return (pcall(descend, depth, os.clock)) end
print(fits(150), fits(250), fits(150))

local worker = coroutine.wrap(function()
  while true do
    descend(20, coroutine.yield)
    coroutine.yield(fits(100))
  end
end)
for _ = 1, 20 do
  descend(150, worker)
  assert(worker() == true)
  worker()
  assert(descend(150, worker) == false)
end
print(fits(150))
