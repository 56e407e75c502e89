-- A loop that strides through packed records and allocates, so the collector runs while it points
-- into their array.

local COUNT, ROUNDS = 2000, 20
local packed = {}
for i = 1, 3 * COUNT do
  packed[i] = i * 7 % 31
end

local function unpackAll(fields, count)
  local head = { weight = 0, next = false }
  for i = 1, count do
    head = { weight = fields[3 * i - 2] * fields[3 * i - 1] + fields[3 * i], next = head }
  end
  return head
end

return function()
  local checksum = 0
  for round = 1, ROUNDS do
    local head = unpackAll(packed, COUNT - round)
    checksum = checksum + head.weight + head.next.weight
  end
  return checksum
end
