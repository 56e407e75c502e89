local n = 0
while n < 10 do
  if n == 5 then break end
  if n then n = n + 1 end
end
repeat local m = n until m
for k, v in next, {} do
  if v then goto continue end
  local skipped = k
  ::continue::
end
::again:: goto again
