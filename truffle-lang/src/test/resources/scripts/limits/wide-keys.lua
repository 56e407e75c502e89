-- A traversal goes on from a removed wide integer key after a collection, whatever box it is in.
local function drain(mode)
  local t = setmetatable({}, { __mode = mode })
  for i = 1, 20 do t[math.maxinteger - i] = i end
  local visited, key = 0, next(t)
  while key do
    local distance = math.maxinteger - key
    t[key], key = nil, nil
    collectgarbage()
    visited = visited + 1
    key = next(t, math.maxinteger - distance)
  end
  return visited
end
print(drain(nil), drain("k"), drain("v"), drain("kv"))
