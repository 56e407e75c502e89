-- Short-lived closures and their upvalues: a pipeline of lazy sequences, built anew each round.

local function range(last)
  local n = 0
  return function()
    n = n + 1
    if n <= last then return n end
  end
end

local function map(source, transform)
  return function()
    local value = source()
    return value and transform(value)
  end
end

local function filter(source, accept)
  return function()
    for value in source do
      if accept(value) then return value end
    end
  end
end

local function fold(source, result, combine)
  for value in source do
    result = combine(result, value)
  end
  return result
end

return function()
  local checksum = 0
  for round = 1, 500 do
    local scaled = map(range(40), function(n) return n * n + round end)
    local kept = filter(scaled, function(n) return n % 3 ~= round % 2 end)
    checksum = fold(kept, checksum, function(sum, n) return (sum * 31 + n) % 1000003 end)
  end
  return checksum
end
