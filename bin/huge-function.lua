-- Times the compilation of one function of about 7,000 instructions; see docs/limits.md.
-- usage: perigee --jit=eager bin/huge-function.lua SHAPE

-- In a template, @ is the number of the line, and @N is that number wrapped into 1..N.
local function lines(count, template)
  local all = {}
  for i = 1, count do
    all[i] = template:gsub("@(%d*)", function(n) return n == "" and i or i % n + 1 end) .. "\n"
  end
  return table.concat(all)
end

local function withLocals(body)
  return lines(180, "local v@ = x + @") .. body .. "s = 0" .. lines(180, " + v@")
end

local shapes = {
  line = lines(2300, "o.f@50 = o.f@47 + @"),
  branches = lines(900, "if (x + @) % 3 == 0 then s = s + a[@50] end"),
  loops = lines(1000, "for i = 1, x do s = s + a[i] end"),
  nests = lines(25, lines(40, "for i = 1, x // 9 + 1 do s = s + i") .. ("end "):rep(40)),
  locals = withLocals(lines(1100, "if (x + @) % 3 == 0 then v@180 = v@179 / v@171 end")),
  ["locals-in-loops"] = withLocals(lines(720, "for i = 1, x do v@180 = v@179 + a[i] a[i] = i end")),
  tables = lines(1100, "o = {x = s, y = o} if x == @5 then G = o end"),
  calls = lines(1000, "do local _, v = pcall(f, s) s = v end"),
  builtins = "local sort = table.sort " .. lines(1900, "sort(b)"),
}

local body = shapes[...] or error("no such shape")
local huge = assert(load("local x, a, b, o, f = ... local s = 0 " .. body .. " return s", "=huge"))
local a, o = {}, {}
for i = 1, 50 do a[i], o["f" .. i] = i, i end
local function f(v) return v > 1000 and v % 7 or v + a[3] end

-- Eager compilation happens within a call, so the clock of this thread counts it.
local longest = 0
for i = 1, 100 do
  local start = os.clock()
  huge(i % 4 + 2, a, { 1, 2 }, o, f)
  longest = math.max(longest, os.clock() - start)
end
print(("%s: %.2f s"):format(..., longest))
