-- Lua subtracts a small integer literal by adding its negative, which shows in the sign of zero.
local function differences(x, zero)
  local literal <const> = 0
  return x - 0, x - literal, x - (1 - 1), x - 0.0, x - zero, 0 - x, x + 0, x + -0.0
end
for _ = 1, 2000 do differences(-0.0, 0) end
print(differences(-0.0, 0))
print(differences(0.0, 0))
print(differences("-0.0", 0))
print(-0.0 - 0, differences(5, 0))
