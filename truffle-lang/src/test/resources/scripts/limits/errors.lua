-- Past each limit comes an error that pcall catches, and the program goes on.
local function report(what, expected, ok, message)
  print(what, not ok and message:find(expected) ~= nil or message)
end
local function compiles(what, expected, source) report(what, expected, load(source)) end
local function runs(what, expected, ...) report(what, expected, pcall(...)) end

local deep = 100000
compiles("parentheses", "overflow", "return " .. ("("):rep(deep))
compiles("blocks", "overflow", ("do "):rep(deep))
compiles("constructors", "overflow", "return " .. ("{"):rep(deep))
compiles("functions", "overflow", ("return function() "):rep(deep))
compiles("operators", "overflow", "return " .. ("- x .. "):rep(deep))
compiles("locals", "too many local variables", ("local a "):rep(201))
compiles("registers", "too many registers", "f(" .. ("x, "):rep(300) .. "x)")

local function callback() return ("x"):gsub(".", callback) end
runs("callbacks", "stack overflow", callback)
local function resume() return coroutine.wrap(resume)() end
runs("resumes", "stack overflow", resume)
local cycle = {}
setmetatable(cycle, { __index = cycle, __newindex = cycle })
runs("index chain", "chain too long", function() return cycle.x end)
runs("newindex chain", "chain too long", function() cycle.x = 1 end)
runs("results", "too many results", table.unpack, {}, 1, 1e7)
runs("string", "too large", string.rep, "xx", math.maxinteger)
runs("pattern depth", "too complex", string.match, ("a"):rep(300), ("a?"):rep(300))
runs("captures", "too many captures", string.match, "a", ("()"):rep(33))
