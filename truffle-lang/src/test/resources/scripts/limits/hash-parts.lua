-- A work list taken from with next loses nothing that is added or put back meanwhile.
for _, size in ipairs({ 3, 500, 40000 }) do
  local pending, taken = {}, 0
  for i = 1, size do pending[-i] = i % 3 end
  while next(pending) do
    local key, kind = next(pending)
    pending[key], taken = nil, taken + 1
    if size < 1000 and next(pending) and kind > 0 then pending[kind == 1 and key or key + 0.5] = 0 end
  end
  for i = 1, size do assert(not pending[-i] and not pending[0.5 - i]) end
  print(taken >= size)
end

-- Each copy of a constant table finds keys that collided in the original.
local fields, stride = {}, 0xF1DE83E19937733D
for i = 1, 600 do fields[i] = ("[0x%x] = %d, [%d.5] = {}"):format(i * stride, i, i % 2) end
local make = load("return {" .. table.concat(fields, ",") .. "}")
for _ = 1, 3 do
  local t, found = make(), 0
  for i = 1, 600 do found = found + (t[i * stride] == i and 1 or 0) end
  print(found)
end
