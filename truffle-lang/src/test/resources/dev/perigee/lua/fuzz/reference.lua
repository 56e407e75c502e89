-- Runs each program that arrives on standard input, after its length, in an environment of its own.
-- Answers with the number of lines and the log, spelled as Execution.java spells it.
local function show(value)
  if math.type(value) == "float" then
    return value ~= value and "nan" or ("f%x"):format(("i8"):unpack(("d"):pack(value)))
  elseif type(value) == "string" then
    return '"' .. value .. '"'
  end
  return (math.type(value) or type(value) == "boolean") and tostring(value) or type(value)
end

local keys = {}
for i = -2, 100 do keys[#keys + 1] = i end
table.move({"x", "y", "z", "w"}, 1, 4, #keys + 1, keys)

local function showTable(t)
  local line = "table"
  for _, key in ipairs(keys) do
    if rawget(t, key) ~= nil then line = line .. " " .. key .. "=" .. show(rawget(t, key)) end
  end
  return line
end

local function copy(t)
  local result = {}
  for key, value in pairs(t) do result[key] = value end
  return result
end

print(_VERSION)
io.flush()
for length in io.lines(nil, "l") do
  local env = copy(_G)
  env._G, env.math, env.string = env, copy(math), copy(string)
  getmetatable("").__index = env.string
  local ok, log, count = pcall(assert(load(io.read(tonumber(length)), "=fuzz", "t", env)))
  debug.sethook()
  getmetatable("").__index = string
  print(ok and count or 1)
  if not ok then print("error " .. show(log)) end
  for i = 1, ok and count or 0 do
    print(type(log[i]) == "table" and showTable(log[i]) or show(log[i]))
  end
  io.flush()
end
