local function count(n)
  local function step() n = n + 1; return count end
  return n + step()
end
for i = 1, 3 do
  local _ENV = {}
  x = function() return i, y end
end
