-- A key that has been one name, then a few, then anything, on tables that change under it.
local function get(t, k) return t[k] end
local function set(t, k, v) t[k] = v end
local function churn(t, keys)
  local sum = 0
  for i = 1, 3000 do
    local key = keys[i % #keys + 1]
    set(t, key, i % 7 ~= 0 and i or nil)
    sum = sum + (get(t, keys[i * 2 % #keys + 1]) or -1)
  end
  return sum
end
local log = {}
local stages = { { "a" }, { "a", "b" }, { "a", "b", "c" }, { "a", "b", "c", "d", 1, 2.5, true } }
for _, keys in ipairs(stages) do
  print(churn({}, keys), churn({ b = 1, a = 2 }, keys), churn(_G, keys), a)
  print(churn(setmetatable({}, { __index = { a = 5 }, __newindex = log }), keys), log.a)
  print(churn(setmetatable({}, { __index = function() return 3 end, __newindex = rawset }), keys))
  print(get("text", "a"), (pcall(set, "text", "a", 1)), (pcall(get, nil, "a")))
end
