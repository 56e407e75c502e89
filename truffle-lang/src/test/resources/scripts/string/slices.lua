-- Positions at and beyond both ends, and the functions that rebuild a whole string.
local positions = { math.mininteger, -6, -5, -1, 0, 1, 3, 5, 6, math.maxinteger }
for _, i in ipairs(positions) do
  local row = {}
  for _, j in ipairs(positions) do
    row[#row + 1] = ("hello"):sub(i, j) .. "/" .. select("#", ("hello"):byte(i, j))
  end
  print(i, ("hello"):sub(i), table.concat(row, " "), ("hello"):byte(i))
end
print(string.len(12.5), string.sub(12345, "2", 4.0), string.byte(7), (""):byte())
print(string.char(), string.char(65), string.char("66", 67.0, 68))
print(pcall(string.char, 65, 256))
print(pcall(string.char, 65, "x"))
print(pcall(string.char, 1.5))
print(pcall(string.sub, "a"))
print(pcall(string.len))
print(pcall(string.byte, ("x"):rep(2000000), 1, -1))

local codes = {}
for code = 0, 255 do codes[code + 1] = code end
local all = string.char(table.unpack(codes))
for code = 0, 255 do
  assert(all:upper():byte(code + 1) == (code >= 97 and code <= 122 and code - 32 or code))
  assert(all:lower():byte(code + 1) == (code >= 65 and code <= 90 and code + 32 or code))
  assert(all:reverse():byte(256 - code) == code)
end
print(("aB"):upper(), ("aB"):lower(), (""):upper() == "", (""):reverse() == "")

print(("ab"):rep(3), ("ab"):rep(3, ", "), ("ab"):rep(1, ","), ("ab"):rep(-1), (""):rep(3, "-"))
print(#("abc"):rep(100000, "-"), ("abc"):rep(100000, "-"):sub(-9))
print(pcall(string.rep, "ab", 1 << 30))
print(pcall(string.rep, "ab", math.maxinteger, "c"))

-- Short results are interned, so they are the same keys as literals.
local keys = { ab = 1, AB = 2, ba = 3, abab = 4 }
print(keys[("cab"):sub(2)], keys[("ab"):upper()], keys[("ab"):reverse()], keys[("ab"):rep(2)])
