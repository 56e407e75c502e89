-- The three kinds of replacement, and callbacks that fail, nest, collect and yield.
local function try(...) print(pcall(string.gsub, ...)) end
for _, replacement in ipairs { "", "-", "%0%0", "%1", "%%", 1.5, "%2", "%", "%x" } do
  try("abc", "b", replacement)
  try("abc", "(b)()", replacement)
  try("abc", "x", replacement)
end
try("abc", "", "-")
try("a b", "%w*", "x")
try("aaa", "^a", "x")
try("abc", "(b", "%0")
try("abc", "(b", "%1")
for limit = -1, 4 do
  print(("aaa"):gsub("a", "b", limit), ("aaa"):gsub("a", string.upper, limit))
end
try("abc", "b")
try("abc", "b", true, "x")

try("a b c d", "%a", { a = 1, b = false, c = 2.5 })
try("abc", "()(.)", { "one", [3] = "three" })
try("abc", ".", setmetatable({ a = "A" }, { __index = function(_, k) return k .. k end }))
try("abc", "(a)(b", { a = "x" })
try("abc", ".", { b = {} })
try("k=v x=y", "(%w)=(%w)", function(k, v) return v .. "=" .. k, "ignored" end)
try("abc", ".", function(c) if c == "b" then return 7 end end)
try("abc", "^.", function() return true end)
try("abc", "(.", print)
try("abc", ".", function(c) error(c, 0) end)
try("abc", ".", function() error("no position", 2) end)
try("ab cd", "%a+", function(word) return (word:gsub(".", function(c) return c:match("(.)"):upper() end)) end)

local grown, count = ("x"):rep(3000):gsub("x", function()
  if math.random(100) == 1 then collectgarbage("step") end
  return ("y"):rep(100)
end)
print(grown == ("y"):rep(300000), count)

local function forever() return (("a"):gsub(".", forever)) end
print(select(2, pcall(forever)):match("C stack overflow"))
print(coroutine.resume(coroutine.create(string.gsub), "a", ".", coroutine.yield))
print(coroutine.wrap(function()
  pcall(string.gsub, "a", ".", error)
  local inside = ("a"):gsub(".", function() return tostring(coroutine.isyieldable()) end)
  return inside, coroutine.isyieldable()
end)())
