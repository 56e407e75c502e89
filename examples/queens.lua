-- Places eight queens so that none attacks another. A coroutine turns the recursive search into
-- an iterator over its solutions.

local function solutions(size)
  local columns = {}

  local function is_safe(row, column)
    for earlier = 1, row - 1 do
      local offset = math.abs(columns[earlier] - column)
      if offset == 0 or offset == row - earlier then
        return false
      end
    end
    return true
  end

  local function place(row)
    if row > size then
      coroutine.yield(columns)
      return
    end
    for column = 1, size do
      if is_safe(row, column) then
        columns[row] = column
        place(row + 1)
      end
    end
  end

  return coroutine.wrap(function() place(1) end)
end

local SIZE = 8
local count = 0
for columns in solutions(SIZE) do
  count = count + 1
  if count == 1 then
    for _, column in ipairs(columns) do
      print((". "):rep(column - 1) .. "Q" .. (" ."):rep(SIZE - column))
    end
  end
end
print(("This is the first of %d solutions."):format(count))
