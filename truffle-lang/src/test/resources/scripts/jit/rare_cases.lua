-- Cases that look like errors, but that correct programs meet in hot loops.
local Ordered = { __lt = function(a, b) return a[1] < b[1] end }
local low, high = setmetatable({ 1 }, Ordered), setmetatable({ 2 }, Ordered)
local numerals = { "65", "66.0", "0x43", " 68 ", 69, "70.5", "seventy" }
local dead = coroutine.create(function() end)
local counts = {}
local function count(...)
  local key = table.concat({ tostring((...)), tostring((select(2, ...))) }, " "):gsub("[^ ]*lua:%d+: ", "")
  counts[key] = (counts[key] or 0) + 1
end
for i = 1, 2800 do
  local numeral = numerals[i % (i < 1400 and 5 or 7) + 1]
  count(pcall(string.char, numeral))
  count(pcall(math.sqrt, numeral))
  count(coroutine.resume(dead))
  count(coroutine.resume(coroutine.running()))
  count(coroutine.resume(coroutine.create(function() return i % 2 == 0 or error("odd", 0) end)))
  count(low <= (i % 2 == 0 and high or low), high <= low)
end
local keys = {}
for key in pairs(counts) do keys[#keys + 1] = key end
table.sort(keys)
for _, key in ipairs(keys) do print(counts[key], key) end
