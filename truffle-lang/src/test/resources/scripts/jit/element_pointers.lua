-- Pointers into arrays stay right while the collector moves the arrays, wherever they point.

local function fill(count, make)
  local list = {}
  for i = 1, count do list[i] = make(i) end
  return list
end

-- The pointer is to where i would be zero, far from the array, and young objects are stored.
local function wrap(boxes, first)
  for i = first, first + #boxes - 1 do
    boxes[i - first + 1] = { i - first }
  end
end

local boxes = fill(40, function() return {} end)
collectgarbage()
local total = 0
for round = 1, 60 do
  wrap(boxes, round % 2 == 0 and -(1 << 40) or 1 << 40)
  if round % 7 == 0 then collectgarbage("step") end
  for _, box in ipairs(boxes) do total = total + box[1] end
end
print(total)

local function column(cells, width, x)
  local list
  for y = 1, #cells // width - 2 do
    list = { cells[(y - 1) * width + x] + cells[y * width + x] - cells[(y + 1) * width + x], list }
  end
  return list
end

total = 0
for round = 1, 60 do
  local width = 3 + round % 4
  local list = column(fill(120, function(i) return i * i % 17 end), width, round % width + 1)
  while list do total, list = total * 3 % 10007 + list[1], list[2] end
end
print(total)
