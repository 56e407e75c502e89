-- Floats to text and back, at the edges of the paths that need no exponent.
local edges = { 0.0, -0.0, 1.0, -1.5, 0.1, 0.0001, 0.00009999999999999999, 0.000099999, 9.9999999999999995,
  99999999999999.4, 99999999999999.5, 1e14, 1e15, 123456789012345678, 999999999999999999.0, 2^53, 2^63,
  0.5, 2.5, 1 / 3, -2 / 3, 5e-324, 1e300, 1 / 0, -1 / 0 }
for _, x in ipairs(edges) do
  x = x * 1.0
  print(x, ("%g %.1g %.17g %.18g %.19g %.0f %.22f"):format(x, x, x, x, x, x, math.min(x, 1e20)))
end

for _, text in ipairs({ "", "-", ".", "-.", "-0", "-0.0", "5.", ".5", "-.5", "1.2.3", "--1", "1-",
  "123456789012345678", "1234567890123456789", "-9223372036854775808", "99999999999999999999",
  "0.000000000000001", "123456789.012345", "123456789.0123456", "1.5 ", "1e2" }) do
  local number = tonumber(text)
  print(("%q"):format(text), number and ("%q"):format(number))
end

local seed, sum = 1, 0
for i = 1, 4000 do
  seed = seed * 48271 % 2147483647
  local x = (seed - 1e9) / 10 ^ (i % 16) * (i % 3 == 0 and 1 or 1 / 7)
  local text = ("%s %.17g %.6g %.9f %a"):format(x, x, x, x, tonumber(tostring(x)))
  for at = 1, #text do sum = (sum * 31 + text:byte(at)) % 2147483647 end
end
print(sum)
