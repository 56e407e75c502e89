-- One full collection frees all that it can, and returning from deep calls lets collections run.
local function used()
  collectgarbage()
  return collectgarbage("count")
end

local cache = setmetatable({}, { __mode = "kv" })
local before = used()
cache[("k"):rep(1 << 20)] = {}
local names = {}
for i = 1, 20000 do names[i] = "name" .. i end
names = nil
print(used() - before < 512, next(cache))

local text = ("x"):rep(20000)
local function climb(depth)
  if depth == 0 then return 0 end
  return climb(depth - 1) + #(text .. depth)
end
print(climb(10000), collectgarbage("count") - before < 100 * 1024)

local first = "a literal that is too long to be interned, twice"
local function second() return "a literal that is too long to be interned, twice" end
print(("%p"):format(first) == ("%p"):format(second()))
