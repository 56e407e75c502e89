-- Whole powers of two are built from their bits; they must agree with repeated doubling.
local up, down = 1.0, 1.0
for n = 0, 1080 do
  assert(2 ^ n == up and 2 ^ -n == down, n)
  up, down = up * 2, down / 2
end
local zero = 0.0
print(2 ^ -zero, 2 ^ (zero + 1023), 2 ^ (zero - 1074), 2 ^ (zero + 2.5), 2 ^ (1 / zero))
