-- One row of bin/scaling: runs a workload at a multiple of its usual size.
local workloads = {}

-- Lines of one function, which is loaded and run.
workloads.source = { size = 50000, run = function(lines)
  local parts = { "local t, n = {}, 0" }
  for i = 1, lines do
    parts[i + 1] = ("if n < %d then t[%d] = 'line %d' n = n + 1 end"):format(i, i, i)
  end
  assert(assert(load(table.concat(parts, "\n") .. " return n"))() == lines)
end }

-- Megabytes of live trees, built among as much garbage and then collected fully.
workloads.heap = { size = 400, run = function(megabytes)
  local function tree(depth)
    if depth == 0 then return { left = false, right = false } end
    return { left = tree(depth - 1), right = tree(depth - 1) }
  end
  local forest = {}
  repeat
    while collectgarbage("count") < megabytes * 1024 * 1.02 do
      forest[#forest + 1] = tree(12)
      tree(12)
    end
    collectgarbage()
  until collectgarbage("count") >= megabytes * 1024
end }

-- Entries of each of four kinds in one table, which are stored, traversed and removed.
workloads.table = { size = 300000, run = function(entries)
  local t, count = {}, 0
  for i = 1, entries do t[i], t[-i * 1000], t[i + 0.5], t["key" .. i] = i, i, i, i end
  for key in pairs(t) do t[key], count = nil, count + 1 end
  assert(count == entries * 4)
end }

-- Coroutines that are suspended at the same time, and then finish.
workloads.coroutines = { size = 100000, run = function(count)
  local function body(n) return n + coroutine.yield() end
  local threads = {}
  for i = 1, count do
    threads[i] = coroutine.create(body)
    coroutine.resume(threads[i], i)
  end
  collectgarbage()
  for i = 1, count do assert(select(2, coroutine.resume(threads[i], 1)) == i + 1) end
end }

local name, factor = ...
local workload = assert(workloads[name], "no such workload")
local size = workload.size * factor
local start = os.clock()
workload.run(size)
local seconds = os.clock() - start
local status <close> = assert(io.open("/proc/self/status"))
local kilobytes = status:read("a"):match("VmHWM:%s*(%d+)")
print(("%-12s %10d %10.2f %10d"):format(name, size, seconds, kilobytes // 1024))
