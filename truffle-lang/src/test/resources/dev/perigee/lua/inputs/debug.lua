-- The input picks what the debug library reads and overwrites, in frames of every kind.
local input = ...
local byte, getlocal, setlocal, getinfo = string.byte, debug.getlocal, debug.setlocal, debug.getinfo
local pcall, type, yield = pcall, type, coroutine.yield
local state = #input
local function pick(count)
  state = state * 6364136223846793005 + (byte(input, (state >> 33) % (#input + 1)) or 1)
  return (state >> 40) % count + 1
end

local closable = setmetatable({}, { __close = function() end })
local pool = { false, 1, 2.5, 1 << 62, "text", {}, closable, next, coroutine.create(type) }
local function any() return pool[pick(#pool + 1)] end
local function keep(_, value) if value ~= pool and value ~= _ENV then pool[#pool % 40 + 1] = value end end

-- The meddler's own frames and variables are left alone, so that it can go on.
local actions = {
  function() keep(getlocal(pick(5) + 3, pick(12) - 3)) end,
  function() setlocal(pick(5) + 3, pick(12) - 3, any()) end,
  function() setlocal(4, pick(12), any()) end,
  function() keep(getlocal(any(), pick(3) - 1, pick(6))) end,
  function() setlocal(any(), pick(3) - 1, pick(6), any()) end,
  function() keep(nil, getinfo(pick(5) + 3, "flnStuLr").func) end,
  function() keep(debug.getupvalue(any(), pick(3))) end,
  function() debug.setupvalue(any(), pick(3), any()) end,
  function() debug.upvaluejoin(any(), pick(2), any(), pick(2)) end,
  function() keep(nil, debug.upvalueid(any(), pick(2))) end,
  function() keep(nil, debug.getmetatable(any())) end,
  function() debug.setuservalue(any(), any()) end,
  function() debug.traceback(any()) end,
  function() any()(any(), any()) end,
  function() yield() end,
}
local budget = 150
local function meddle()
  budget = budget - 1
  if budget > 0 then pcall(actions[pick(#actions)]) end
end

local victims = {
  function(...) local a, b = 1, {} local function f() a = a + 1 meddle() return b end f() return f(...) end,
  function() for i = 1, 3 do meddle() end for k, v in next, { 1, x = 2, [2.5] = 3 } do meddle() end end,
  function() local a <close> = closable pcall(function() local b <close> = nil meddle() end) meddle() error() end,
  function(...) local a <close> = setmetatable({}, { __close = meddle }) return ... end,
  function() return { 1, meddle(), 2, x = meddle(), meddle() } end,
  function() local o = setmetatable({}, { __concat = meddle, __lt = meddle }) return o <= o, "a" .. o .. "b" .. o end,
  function() table.sort({ 3, 1, 2 }, function(a, b) meddle() return a < b end) end,
  function() return ("abc"):gsub(".", meddle), keep(nil, ("abc"):gmatch(".")) end,
  function() debug.sethook(meddle, "crl") local t = { type(1), 2 } debug.sethook() end,
}
local function round()
  local thread = coroutine.create(victims[pick(#victims)])
  keep(nil, thread)
  for _ = 1, 3 do coroutine.resume(thread, 1, "two") end
  coroutine.close(thread)
end
for _ = 1, 6 do pcall(round) end
