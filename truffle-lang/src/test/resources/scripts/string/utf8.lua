-- Every length of sequence, what is not Unicode, and positions inside characters.
for _, code in ipairs { 0, 0x7F, 0x80, 0x7FF, 0x800, 0xD800, 0xDFFF, 0xFFFF, 0x10000, 0x10FFFF, 0x110000,
  0x1FFFFF, 0x200000, 0x3FFFFFF, 0x4000000, 0x7FFFFFFF } do
  local s = utf8.char(code)
  assert(s == load(("return '\\u{%x}'"):format(code))() and s:match(utf8.charpattern) == s)
  print(code, #s, utf8.len(s), utf8.len(s, 1, -1, true), utf8.codepoint(s, 1, 1, true))
end
print(utf8.char() == "", pcall(utf8.char, 65, 0x80000000))

local function walk(...)
  local found = {}
  for position, code in utf8.codes(...) do found[#found + 1] = position .. ":" .. code end
  return table.concat(found, " ")
end
for _, s in ipairs { "", "a\u{E9}\u{20AC}\u{1D11E}", "eight ascii\xFF", "\xC0\x80", "\xE2\x82", "a\x80", "\x80" } do
  local ok, result = pcall(walk, s)
  print(ok, (result:gsub("^.-:%d+: ", "")), utf8.len(s))
  print(pcall(utf8.codepoint, s, 1, -1))
end
print(walk("\u{D800}", true))

local text = "a\u{E9}\u{20AC}"
for position = -7, 8 do
  local row = {}
  for n = -3, 3 do
    local ok, offset = pcall(utf8.offset, text, n, position)
    row[#row + 1] = ok and tostring(offset) or offset:match("bounds") or offset:match("continuation")
  end
  print(position, table.concat(row, " "), pcall(utf8.len, text, position))
end
print(utf8.offset(text, 3), utf8.offset(text, -1), utf8.offset(text, 5), utf8.codepoint(text, 4, 3))
print(pcall(utf8.len, text, 1, 7))
print(pcall(utf8.codepoint, text, 0))
print(pcall(utf8.codepoint, text, 1, 7))
