-- Sizes, byte order, alignment and limits of binary data, and dumped functions.
local function hex(s) return (s:gsub(".", function(c) return ("%02x"):format(c:byte()) end)) end
local function roundTrip(format, ...)
  local ok, packed = pcall(string.pack, format, ...)
  if ok then print(format, hex(packed), string.unpack(format, packed)) else print(format, packed) end
end
roundTrip("<bBhH", -128, 255, -2, 65535)
roundTrip(">i3I3=i", -2, 0x010203, 1)
roundTrip("<i16>I9j", -2, -1, math.mininteger)
roundTrip(">fd<n", 0.1, -1.5, 1 / 0)
roundTrip("s1>s2zc2", "a", "bc", "def", "gh")
roundTrip("!bi8b!2i4xXh b", 1, 2, 3, 4, 5)
roundTrip("b", 128)
roundTrip("I2", -1)
roundTrip("s1", ("x"):rep(256))
roundTrip("c1", "ab")
roundTrip("z", "a\0")
roundTrip("i")
for _, format in ipairs { "", "!8bd", "c10i7", "i0", "i17", "c", "y", "X", "Xc1", "Xz", "!4i3", "s", "z",
  "c2000000000c2000000000" } do
  print(format, pcall(string.packsize, format))
end
print(hex(string.pack("c4", "a")), string.unpack("b", "abc", -1))
print(pcall(string.unpack, "b", "a", 3))
print(pcall(string.unpack, "i2", "a"))
print(pcall(string.unpack, "s8", ("\255"):rep(9)))
print(pcall(string.unpack, "z", "abc"))
print(pcall(string.unpack, "i9", ("\1"):rep(9)))

-- Any payload of a NaN still reads as a float.
local nan = string.unpack("d", ("\255"):rep(8))
print(math.type(nan), nan ~= nan)

local function double(x) return x * 2 end
print(load(string.dump(double))(4), load(string.dump(double, true))(5))
print(#string.dump(double, true) < #string.dump(double))
print(pcall(string.dump, string.gsub))
print(pcall(string.dump, {}))
