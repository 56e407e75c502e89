-- A loop that allocates only to wait for the collector ends, even if nothing it makes is kept.
local finalized = false
setmetatable({}, { __gc = function() finalized = true end })
repeat local garbage = {} until finalized
print("finalized")

local weak = setmetatable({ {} }, { __mode = "v" })
while weak[1] do local garbage = { weak } end
print("cleared")
