-- Random edits of arrays of every kind give what the same edits give through a proxy.
math.randomseed(7)
local makers = {
  function(i) return i end,
  function(i) return i + 0.5 end,
  function(i) return "s" .. i end,
  function(i) return i % 9 == 0 and i / 4 or i << 50 end,
}

local function edit(list, choice, a, b, value)
  local size = #list
  local first, last = a % (size + 1) + 1, b % (size + 1)
  if choice <= 2 then
    return table.insert(list, value)
  elseif choice == 3 then
    return table.insert(list, first, value)
  elseif choice == 4 then
    return table.remove(list)
  elseif choice == 5 then
    return table.remove(list, first)
  elseif choice == 6 and size < 40 then
    table.move(list, first, last, (a + b) % (size + 1) + 1)
  end
  return table.concat(table.pack(table.unpack(list, first, last)), "/")
end

for _, make in ipairs(makers) do
  local plain, backing, sum = {}, {}, 0
  local proxy = setmetatable({}, {
    __index = backing,
    __newindex = backing,
    __len = function() return #backing end,
  })
  for i = 1, 400 do
    local choice, a, b = math.random(7), math.random(1000), math.random(1000)
    local result = edit(plain, choice, a, b, make(i))
    assert(result == edit(proxy, choice, a, b, make(i)))
    assert(table.concat(plain, ",") == table.concat(proxy, ","))
    sum = sum + #tostring(result)
  end
  print(#plain, sum)
end
