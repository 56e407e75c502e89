-- A worklist that is emptied through next, and refilled on the way, loses and repeats nothing.
local pending, seen, count = {}, {}, 0
for i = 1, 3000 do pending["job" .. i] = i end
while true do
  local key, n = next(pending)
  if not key then break end
  pending[key] = nil
  seen[n] = (seen[n] or 0) + 1
  count = count + 1
  if n <= 3000 and n % 3 == 0 then pending["job" .. n] = n + 3000 end
  if n <= 3000 and n % 5 == 0 then pending["new" .. n] = n + 6000 end
end
local once = 0
for _, times in pairs(seen) do once = once + (times == 1 and 1 or 0) end
print(count, once, next(pending))
