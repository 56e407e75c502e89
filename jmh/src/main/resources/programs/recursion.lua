-- Calls and returns with little else: self-recursion, and mutual recursion in tail position.

local function partitions(total, largest)
  if total == 0 then return 1 end
  if total < 0 or largest == 0 then return 0 end
  return partitions(total - largest, largest) + partitions(total, largest - 1)
end

local collatz

local function halve(n, steps) return collatz(n // 2, steps + 1) end

function collatz(n, steps)
  if n == 1 then return steps end
  if n % 2 == 0 then return halve(n, steps) end
  return halve(3 * n + 1, steps + 1)
end

return function()
  local sum = partitions(30, 30)
  for n = 1, 400 do
    sum = sum + collatz(n, 0)
  end
  return sum
end
