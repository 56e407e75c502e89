-- Hot loops, in which calls that a buffer can serve alternate with those that it cannot.
local name = os.tmpname()
local f = assert(io.open(name, "w+"))
for i = 1, 6000 do
  f:write(i, " ", i / 4, ("\xFF"):rep(i % 23), "\n")
  if i % 1500 == 0 then f:setvbuf(i % 3000 == 0 and "full" or "line") end
end

for _, formats in ipairs({ {}, { "L" }, { 7 }, { "n", "l" }, { 20000 } }) do
  f:seek("set")
  local count, bytes = 0, 0
  for piece in f:lines(table.unpack(formats)) do
    count, bytes = count + 1, bytes + #tostring(piece)
  end
  print(count, bytes)
end

f:seek("set")
for _ = 1, 3000 do
  f:read("l")
  f:write("#")
end
f:seek("set")
print(select(2, f:read("a"):gsub("\n#", "")))

local function copy(from, to)
  for i = 1, 1000 do
    if i == 900 then from:close() end
    to:write(from:read(1))
  end
end
f:seek("set")
local sink <close> = io.tmpfile()
print(select(2, pcall(copy, f, sink)):match("%d+: .*"), sink:seek())
print(select(2, pcall(function() sink:write("a", 1.5, {}) end)):match("bad.*"), sink:seek())
assert(os.remove(name))
