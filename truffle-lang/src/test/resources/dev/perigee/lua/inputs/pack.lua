-- The input is a format and some data, with a semicolon between them.
local format, data = (...):match("^([^;]*);?(.*)$")
local sized, size = pcall(string.packsize, format)
for _, value in ipairs({ 0, -1, 1 << 40, 0.5, "", "7", "a\0b" }) do
  local ok, packed = pcall(string.pack, format, value, value, value, value, value, value)
  assert(not (ok and sized) or #packed == size)
  pcall(string.unpack, format, packed)
end
for position = -1, 2 do pcall(string.unpack, format, data, position) end
