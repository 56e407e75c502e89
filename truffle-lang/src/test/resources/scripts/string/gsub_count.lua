-- The count of gsub is right even where the string that it makes is unused.
local function lines(text) return select(2, text:gsub("\n", "")) end
local total = 0
for i = 1, 3000 do total = total + lines(("x\n"):rep(i % 20)) end
print(total)
