-- Call sites that get hot on one kind of argument and then meet another.
local function run(subject, pattern, replacement, index)
  local first, last, capture = subject:find(pattern, index)
  local words = 0
  for _ in subject:gmatch(pattern) do words = words + 1 end
  return ("%s %s %s %d %s %s %s %s"):format(first, last, capture, words, subject:match(pattern),
    subject:gsub(pattern, replacement), subject:sub(index, index), (subject:byte(index)))
end
local function bracket(s) return "[" .. s .. "]" end
for _, case in ipairs {
  { "one two", "%a+", bracket, 1 },
  { "one two", "(%a)(%a)", bracket, 2 },
  { "one two", "two", "2", -1 },
  { "one two", "%d", "%0", 20 },
  { "one two", "()o", { "first" }, 3.0 },
  { ("word "):rep(12), "%f[%a]", function() end, "4" },
  { "one two", "(o", bracket, 1 },
  { "one two", "o", function() return {} end, 1 },
} do
  local ok, first = pcall(run, table.unpack(case))
  for _ = 1, 3000 do
    assert(select(2, pcall(run, table.unpack(case))) == first)
  end
  print(ok, (first:gsub("^.-:%d+: ", "")))
end

local point = setmetatable({}, { __tostring = function() return "point" end })
local length = 0
for i = 1, 5000 do
  length = length + #("%s %5.2f %s"):format(i > 2500 and point or i, i / 8, point) + (tostring(i) + 1)
  length = length + utf8.len(utf8.char(i, 65)) + select("#", ("abcdef"):byte(1, i // 1000))
end
print(length)

-- Argument lists whose length compiled code does not know.
local lists = { { 65 }, { 65, 66 }, { 65, 66, 67, 68, 69, 70 } }
local sum = 0
for i = 1, 5000 do
  local list = lists[i % 3 + 1]
  local packed = string.pack(("i2"):rep(#list), table.unpack(list))
  sum = sum + #string.char(table.unpack(list)) + #utf8.char(table.unpack(list))
  sum = sum + #("%d"):rep(#list):format(string.unpack(("i2"):rep(#list), packed))
end
print(sum)
