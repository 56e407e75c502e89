-- Each conversion with its flags, rounding at ties, metamethods, and the order of the errors.
local function try(...) print(pcall(string.format, ...)) end
for _, n in ipairs { 0, 42, -42, math.mininteger } do
  try(("[%d][%6i][%-6d][%+06d][% .4d][%08.3d][%.0d]"), n, n, n, n, n, n, n)
  try(("[%u][%o][%#o][%#.0o][%x][%#X][%#08x][%.20x]"), n, n, n, n, n, n, n, n)
end
for _, x in ipairs { 0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 0.375, 1.005, 2.675, 0.0001, 0.000099999999,
  99999.95, 999999.5, 123456789.125, 1e15, 1e22, 5e-324, 1 / 0, -1 / 0 } do
  try("[%.0f][%.2f][%+09.1f][%#.0f][%g][%.0g][%.14g][%#.3g][%e][%012a]", x, x, x, x, x, x, x, x, x, x)
end
try("[%s][%5s][%-5s][%.2s][%5.1s][%s][%s][%s]", "a", 12, 1.5, true, nil, false, 2^53, -7)
try("[%c%3c%-3c] 100%% %d %5.1f", 65, "66", 67 + 256, "0x10", "2.25")
try("%q %q %q %q %q %q %q %q", 1, 0.5, math.mininteger, 1 / 0, -1 / 0, 0 / 0, nil, true)
try("%q", 'a"\\\n\r\0' .. "1\0x\1272")
try("%p %8p %-8p|", 1, nil, true)
print(#string.format("%s%s", ("x"):rep(200000), ("y"):rep(200000)), #string.format("%.99f", 1e308))

for _, format in ipairs { "%", "%y", "%F", "%5", "%100d", "%.100f", "%#d", "%+u", "%05s", "%.1c",
  "%5q", "%1.2.3f", "%" .. ("0"):rep(21) .. "d", "%d%d" } do
  try(format, 1)
end
try("%d", 1.5)
try("%d", "1.5")
try("%100d", {})
try("%100a", {})
try("%f", nil)
try("%5s", "a\0")
try("%q", {})

local log = {}
local function object(name)
  return setmetatable({}, { __tostring = function()
    log[#log + 1] = name
    collectgarbage("step")
    return name == "number" and 12 or ("<%s>"):format(name)
  end })
end
try("%s, %d, %8s, %.2s, %s.", object("a"), 2, object("b"), object("c"), object("number"))
try("%s %d %s", object("before"), "bad", object("after"))
print(table.concat(log, " "))
try("%s", setmetatable({}, { __tostring = function() return {} end }))
try("%.6s", setmetatable({}, { __name = "Thing" }))
local yielding = setmetatable({}, { __tostring = coroutine.yield })
print(coroutine.resume(coroutine.create(string.format), "%s", yielding))

getmetatable("").__tostring = function(s) return s:upper() end
local shouted = string.format("%s %s %q", "a", "b", "c")
getmetatable("").__tostring = nil
print(shouted)
