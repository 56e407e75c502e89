-- Collections that nobody asks for also honour a __mode that came late.
local late = {}
local cache = setmetatable({ {} }, late)
late.__mode = "v"
local recent = {}
while cache[1] do
  recent[1] = ("x"):rep(1000)
end
print("cleared")
