-- Formats a request log, parses it back with patterns, and counts by string key.

local METHODS = { "get", "put", "post" }

local function write_log(count)
  local lines = {}
  for i = 1, count do
    local path = "/shelf" .. i * 7 % 23 .. "/item" .. i
    lines[i] = ("%s %s %d"):format(METHODS[i % 3 + 1]:upper(), path, i * 37 % 1000)
  end
  return table.concat(lines, "\n")
end

return function()
  local log = write_log(2000)
  local bytes = {}
  for method, path, size in log:gmatch("(%u+) (%S+) (%d+)") do
    local key = method .. path:sub(1, path:find("/", 2, true))
    bytes[key] = (bytes[key] or 0) + tonumber(size)
  end
  local _, checksum = log:gsub("item%d+", "item")
  for key, size in pairs(bytes) do
    for i = 1, #key do
      checksum = checksum + key:byte(i) * size
    end
  end
  return checksum
end
