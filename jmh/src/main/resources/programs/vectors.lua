-- Element-wise loops and an integer reduction: two signals are mixed, and samples are summed.

local LENGTH, ROUNDS = 2000, 40
local left, right, mixed, samples = {}, {}, {}, {}
for i = 1, LENGTH do
  left[i], right[i], mixed[i] = i % 17 * 0.25, i % 29 * 0.5, 0.0
  samples[i] = i * 7919 % 1021
end

local function mix(to, a, b, balance)
  local rest = 1.0 - balance
  for i = 1, #to do
    to[i] = a[i] * balance + b[i] * rest
  end
end

local function sum(values)
  local total = 0
  for i = 1, #values do
    total = total + values[i]
  end
  return total
end

return function()
  local checksum = 0
  for round = 1, ROUNDS do
    mix(mixed, left, right, round / 64)
    checksum = checksum + sum(samples) + math.floor(mixed[round * 31] * 1000)
  end
  return checksum
end
