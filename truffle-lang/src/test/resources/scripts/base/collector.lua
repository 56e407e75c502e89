-- collectgarbage, and weakness that a metatable gains or loses after it is set.
local function try(...)
  local results = table.pack(pcall(...))
  if type(results[2]) == "string" then results[2] = results[2]:gsub("^[^:]*:(%d+):", "line %1:") end
  print(table.unpack(results, 1, results.n))
end

collectgarbage("incremental")
print(collectgarbage("generational"), collectgarbage("incremental"))
print(collectgarbage("setpause", 150), collectgarbage("setpause", 200))
print(collectgarbage("setstepmul", 400), collectgarbage("setstepmul", 100))
print(collectgarbage("stop"), collectgarbage("isrunning"))
print(collectgarbage("restart"), collectgarbage("isrunning"))
print(collectgarbage(), math.type(collectgarbage("count")))
try(collectgarbage, "everything")

local finalized, answer = false, true
setmetatable({}, { __gc = function() finalized, answer = true, collectgarbage("count") end })
repeat local finished = collectgarbage("step") until finished and finalized
print(answer)

local late = {}
local cache = setmetatable({ {}, name = {}, kept = "text" }, late)
collectgarbage()
print(type(cache[1]), type(cache.name))
late.__mode = "v"
collectgarbage()
print(cache[1], cache.name, cache.kept)
late.__mode = nil
cache[1] = {}
collectgarbage()
print(type(cache[1]))
