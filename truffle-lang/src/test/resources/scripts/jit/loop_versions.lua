-- Loops that are copied for each kind of array, or that start afresh when an array changes.

local function fill(count, make)
  local list = {}
  for i = 1, count do list[i] = make(i) end
  return list
end

local function sum(list)
  local total = 0
  for i = 1, #list do total = total + list[i] end
  return total
end

local function addTo(target, source)
  for i = 1, #source do target[i] = target[i] + source[i] end
  return target
end

local makers = {
  function(i) return i end,
  function(i) return i / 4 end,
  function(i) return i > 70 and i / 2 or i end,
}

for first = 1, #makers do
  for second = 1, #makers do
    local total = 0
    for _ = 1, 8 do
      total = total + sum(addTo(fill(100, makers[first]), fill(100, makers[second])))
    end
    print(first, second, total)
  end
end
print(sum({}), math.type(sum({})))

-- The source is the table that grows.
local function extend(list, source, count)
  local last, previous = 0, 1
  for i = 1, count do
    list[#list + 1] = (source[i] + previous) % 1000
    last, previous = previous, last + i
  end
  return list[#list] + last + previous
end

local total = 0
for round = 1, 20 do
  local list = { round }
  total = total + extend(list, list, 300)
end
print(total)

-- A field that is carried in a register changes its type.
local function accumulate(into, list)
  for i = 1, #list do into.sum = into.sum + list[i] end
  return into.sum
end

local quarters = fill(100, makers[2])
for _ = 1, 30 do total = accumulate({ sum = 0.5 }, quarters) end
print(total, accumulate({ sum = 1 }, quarters), accumulate({ sum = "2" }, quarters))

-- Of two zeros, or of a number and NaN, the comparison decides which is kept.
local function extremes(low, high, a, b)
  for i = 1, #a do
    low[i] = math.min(a[i], b[i])
    high[i] = math.max(a[i], b[i])
  end
end

local specials = { 0.0, -0.0, 0 / 0, 1.5, -1.5 }
local a = fill(100, function(i) return specials[i % 5 + 1] end)
local b = fill(100, function(i) return specials[i // 5 % 5 + 1] end)
local low, high = fill(100, makers[2]), fill(100, makers[2])
for _ = 1, 40 do extremes(low, high, a, b) end
for _, list in ipairs({ low, high }) do
  print((table.concat(list, " ", 1, 25):gsub("-nan", "nan")))
end
