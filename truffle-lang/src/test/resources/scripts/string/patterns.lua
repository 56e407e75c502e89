-- Classes, sets, repetitions and captures; faults appear only when a match reaches them.
local function try(f, ...) print(pcall(f, ...)) end
local bytes = {}
for code = 0, 255 do bytes[code + 1] = string.char(code) end
local all = table.concat(bytes)
for class in ("acdglpsuwxz"):gmatch(".") do
  local _, inside = all:gsub("%" .. class, "")
  local _, outside = all:gsub("[%" .. class:upper() .. "]", "")
  print(class, inside, outside, all:find("%" .. class .. "+"))
end
for _, set in ipairs { "[]]", "[^%z\1-\\^-\255]", "[a-]", "[-a]", "[%]-]", "[c-a]", "[Z-%]]", "[%-]" } do
  print(set, (all:gsub(".", function(c) return c:find(set) and c or "" end)))
end

for _, case in ipairs {
  { "aaab", "a-b" }, { "aaab", "a*ab" }, { "aaab", "(a+)(a+)b" }, { "ab", "a?a?ab" },
  { "a.b.c", "(.*)%.(.*)" }, { "a.b.c", "(.-)%.(.*)" }, { "  x y  ", "^%s*(.-)%s*$" },
  { "ab cd=e", "(%a+)=" }, { "aaba", "(a+)b%1$" }, { "x((a)(b))y", "%b()" }, { "'a''", "%b''" },
  { "(()", "%b()" }, { "THE (quick) fox", "%f[%l]%a+%f[%A]" }, { "ab", "b%f[%z]" },
  { "abc", "()b()" }, { "abc", "()%1" }, { "a$b^", "$b^" }, { "**", "^*" }, { "a)", ")" },
  { "abc", "((a)(b))" }, { "", "" }, { "abc", "$" },
  { "abc", "x[" }, { "abc", "a[" }, { "abc", "a%" }, { "abc", "%b(" }, { "abc", "%fa" },
  { "abc", "(a" }, { "abc", "(x" }, { "abc", ".)" }, { "abc", "(a%1)" }, { "abc", "%0" },
  { all, ("(.)"):rep(33) },
} do
  try(string.find, case[1], case[2])
  try(string.match, case[1], case[2])
end
print(select("#", all:match(("(.)"):rep(32))), select("#", all:find(("(.)"):rep(32))))
try(string.find, ("a"):rep(300), ("a?"):rep(199))
try(string.find, ("a"):rep(300), ("a?"):rep(200))
try(string.find, "b", ("a*"):rep(300) .. "b")

for _, start in ipairs { -10, -1, 0, 2, 4, 5, math.maxinteger } do
  print(start, ("a.a"):find("a", start), ("a.a"):find(".", start, true), ("a.a"):find("", start),
    ("a.a"):match("^()", start), ("a.a"):gmatch("()", start)())
end
local long = ("ab"):rep(100000) .. "abc"
print(long:find("abababababc", 1, true))
print(long:find(".-c"), long:find("b%a*d", -1000), #long:match("^(.*)b"))

local function collect(subject, pattern)
  local found = {}
  for a, b in subject:gmatch(pattern) do found[#found + 1] = "<" .. a .. (b or "") .. ">" end
  print(table.concat(found))
end
collect("a,b,,c", "[^,]*")
collect("k=v, x=y", "(%w+)=(%w+)")
collect("^a^a", "^a")
print(("^a"):match("^a"), ("a"):match("^a"))
local words = ("one two"):gmatch("%a+")
print(words(), coroutine.wrap(words)(), select("#", words()), select("#", words()))

-- More patterns than the cache holds, across collections.
for round = 1, 3 do
  for i = 1, 600 do assert(("n" .. i .. "!"):match("^%a(" .. i .. ")%p$") == tostring(i)) end
  collectgarbage(round == 2 and "collect" or "step")
end
