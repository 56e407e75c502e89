-- The input is a format, which meets arguments of every kind.
local format = ...
for _, value in ipairs({ 0, -1, 1 << 63, 1e308, -0.0, 5e-324, 0 / 0, "a\0b", ("x"):rep(200), {} }) do
  local _, result = pcall(string.format, format, value, value, value, value, value, value)
  assert(type(result) == "string")
end
