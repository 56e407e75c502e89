-- Lookup tables written as constructors inside the functions that use them.

local function is_reserved(port)
  local reserved = { [22] = true, [25] = true, [80] = true, [110] = true, [443] = true }
  return reserved[port] or false
end

local function nth_prime(n)
  local primes = {
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89,
    97, 101, 103, 107, 109, 113, 127, 131, 137, 139, 149, 151, 157, 163, 167, 173, 179, 181,
    191, 193, 197, 199, 211, 223, 227, 229, 233, 239, 241, 251, 257, 263, 269, 271, 277, 281,
  }
  return primes[n % #primes + 1]
end

return function()
  local total = 0
  for i = 1, 5000 do
    total = total + nth_prime(i) + (is_reserved(i % 500) and 1 or 0)
  end
  return total
end
