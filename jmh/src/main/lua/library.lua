-- Times the standard library, on small and large inputs, under any Lua from 5.1 on. Prints each
-- case with its nanoseconds of CPU time per call; a case that this Lua lacks is left out.
-- Usage: library.lua [PATTERN]
local unpack = table.unpack or unpack
local path = os.tmpname()
local words, numbers, record = {}, {}, { a = 1, b = 2, c = 3, d = 4 }
for i = 1, 1000 do
  words[i], numbers[i] = "word" .. i * 7919 % 1000, i * 7919 % 1000
end
local env = {
  s = "the quick brown fox",
  big = table.concat(words, " "):rep(8),
  lines = (table.concat(words, "\n") .. "\n"):rep(4),
  few = { 3, 1, 4, 1, 5 },
  words = words,
  numbers = numbers,
  record = record,
  object = setmetatable({}, { __index = record }),
  path = path,
  unpack = unpack,
  nothing = function() end,
}
local file = assert(io.open(path, "wb"))
file:write(env.lines)
file:close()
env.out = assert(io.tmpfile())

-- Each is the body of a loop over i, which leaves a result in r.
local cases = [=[
r = assert(i)
r = type(few[i % 7])
r = select(i % 3 + 1, 1, 2, 3)
r = rawget(record, "a") rawset(record, "b", i) r = rawequal(r, i)
r = rawlen(few)
r = getmetatable(setmetatable({}, record))
r = tostring(i)
r = tostring(i + 0.5)
r = tostring(record)
r = tonumber("12" .. i % 10)
r = tonumber("1.25e" .. i % 10)
r = tonumber("ff" .. i % 10, 16)
r = next(record, next(record))
for _, v in pairs(record) do r = v end
for _, v in pairs(numbers) do r = v end
for _, v in ipairs(numbers) do r = v end
r = pcall(nothing)
r = pcall(error, "failed")
r = xpcall(error, nothing)
r = (loadstring or load)("return " .. i)()
r = collectgarbage("count")
r = coroutine.resume(coroutine.create(nothing))
r = coroutine.wrap(function() coroutine.yield(1) end)()
r = coroutine.status(coroutine.create(nothing))
r = s:byte(i % 9 + 1) + s:len()
r = string.char(i % 200, 65, 66)
r = s:sub(i % 5, i % 5 + 8)
r = big:sub(i % 5)
r = s:upper():lower()
r = big:upper():lower()
r = s:reverse()
r = big:reverse()
r = s:rep(i % 3 + 1)
r = s:rep(1000, ",")
r = s .. i
r = s:find("fox", i % 3, true)
r = big:find("absent", i % 3, true)
r = s:find("b%a+", i % 3)
r = big:find("%d%d%d%d", i % 3)
r = s:match("^(%w+) (%w+)")
for w in s:gmatch("%a+") do r = w end
for w in big:gmatch("%w+") do r = w end
r = s:gsub("o", "0")
r = big:gsub("%d+", "<%0>")
r = big:gsub("%a+", string.upper)
r = ("%d %s"):format(i, s)
r = ("%5.2f %x"):format(i / 8, i)
r = ("%g %.14g"):format(i / 7, i / 3)
r = ("%q"):format(s)
r = string.unpack("<i4z", string.pack("<i4z", i % 1000, s)) + string.packsize("i4")
r = string.dump(nothing)
r = utf8.char(228, 8364, i % 500)
r = utf8.len(big)
r = utf8.codepoint(s, i % 9 + 1) + utf8.offset(s, 5)
for _, c in utf8.codes(big) do r = c end
table.insert(few, i) r = table.remove(few)
table.insert(numbers, 1, i) r = table.remove(numbers, 1)
r = table.concat(few, ",")
r = table.concat(words, ",")
r = unpack(few)
r = select("#", unpack(numbers))
r = table.pack(i, i, i).n
r = table.move(numbers, 1, 1000, 1, {})
r = { unpack(few) } table.sort(r)
r = { unpack(numbers) } table.sort(r)
r = { unpack(words) } table.sort(r, function(a, b) return a > b end)
r = math.floor(i / 3) + math.ceil(i / 3) + math.abs(-i)
r = math.max(i, 5) + math.min(i, 5.5) + math.sqrt(i)
r = math.fmod(i, 7) + math.modf(i / 3)
r = math.sin(i % 100) + math.cos(i % 100)
r = math.tan(i % 100) + math.atan(i % 100)
r = math.asin(1 / i) + math.acos(1 / i)
r = math.exp(i % 100) + math.log(i)
r = (i + 0.5) ^ 1.5
r = math.deg(i) + math.rad(i)
r = math.random() + math.random(100)
r = math.type(math.tointeger(i)) and math.ult(i, 5)
r = os.clock() + os.time()
r = os.date("%Y-%m-%d", i)
r = os.getenv("HOME")
r = out:write(s, i, "\n") if i % 1000 == 0 then out:seek("set") end
r = out:write(big) out:seek("set")
for line in io.lines(path) do r = line end
local f = io.open(path) r = f:read("*a") f:close()
r = debug.getinfo(1, "l").currentline
r = debug.traceback()
r = require("string")
]=]

local names = {}
for name in pairs(env) do
  names[#names + 1] = name
end
local locals = table.concat(names, ", ")
local header = "local env = ... local " .. locals .. " = env." .. table.concat(names, ", env.")

-- Repeats until the warm-up is over, and gives the best of the last rounds.
local function nanoseconds(run)
  local count, spent, best = 1, 0, math.huge
  while spent < 0.35 do
    local start = os.clock()
    run(count)
    local took = os.clock() - start
    spent = spent + took
    if took < 0.02 then
      count = count * 2
    else
      best = math.min(best, took / count)
    end
  end
  return best * 1e9
end

for body in cases:gmatch("[^\n]+") do
  local source = header .. " return function(n) local r for i = 1, n do " .. body .. " end return r end"
  local run = assert((loadstring or load)(source))(env)
  if body:find(... or "") and pcall(run, 1) then
    print(("%s\t%.1f"):format(body, nanoseconds(run)))
  end
end
os.remove(path)
