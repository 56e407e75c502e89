-- The input is a pattern, a subject and a replacement, between semicolons.
local pattern, subject, replacement = (...):match("^([^;]*);?([^;]*);?(.*)$")
for init = -1, 2 do
  local ok, first, last = pcall(string.find, subject, pattern, init)
  assert(not (ok and first) or first >= 1 and first - 1 <= last and last <= #subject)
  pcall(string.match, subject, pattern, init)
end
pcall(string.gsub, subject, pattern, replacement)
pcall(string.gsub, subject, pattern, function(...) return (...) end)
pcall(function() for _ in subject:gmatch(pattern) do end end)
