-- A plain search goes by blocks once it has scanned far, and must see what lies at their edges.
local checked, wrong = 0, 0
local function expect(position, subject, needle, from)
  checked = checked + 1
  wrong = wrong + (subject:find(needle, from, true) == position and 0 or 1)
end

for _, needle in ipairs({ "!", "\0\255", "absent", "<" .. ("-"):rep(3000) .. ">" }) do
  local decoy = #needle > 2 and needle:sub(1, 1) .. ("?"):rep(#needle - 2) .. needle:sub(-1) or ""
  for _, filler in ipairs({ "x", "\1", "\128" }) do
    for edge = 1024, 9216, 1024 do
      for before = edge - 9, edge + 9 do
        local start = filler:rep(before)
        expect(nil, start .. needle:sub(1, -2), needle, 1)
        expect(before + 1, start .. needle, needle, 1)
        expect(before + 1, start .. needle .. filler:rep(5000) .. needle, needle, 4)
        expect(nil, start .. needle .. start, needle, before + 2)
        expect(2 * before + #decoy + 1, start .. decoy .. start .. needle .. filler, needle, 1)
      end
    end
  end
end
print(checked, wrong)
