local name = os.tmpname()
local function holding(text)
  assert(assert(io.open(name, "wb")):write(text)):close()
  return assert(io.open(name, "rb"))
end

local f = holding("one\r\ntwo\n\nlast")
print(#f:read(), f:read("L"), f:read("*l"), f:read(2), f:read(0), f:read("a"))
print(f:read("a"), f:read(0), f:read(1), f:read("l"))
f:close()

f = holding("12 -0x1p4 +.5e1\n0x 1e+ 7z " .. ("1"):rep(201))
print(f:read("n", "n", "n"))
print(f:read("n", "l"))
print(f:read("n"), f:read("n"), f:read(1), f:read("n"), f:read("a"))
f:close()

-- Lines and counts that span many buffers.
f = holding(("x"):rep(100000) .. "\n" .. ("y\0"):rep(70000))
print(#f:read("L"), #f:read(100001), f:seek(), #f:read())
f:close()

holding("a1\nb2\nc3"):close()
for letter, rest in io.lines(name, 1, "l") do print(letter, rest) end
local next_line, _, _, handle = io.lines(name)
while next_line() do end
print(io.type(handle), pcall(next_line))
for _ in io.lines(name) do break end

io.input(name)
print(io.read(), io.lines()(), io.read("a"))
io.input():close()
print(pcall(io.read))
print(pcall(io.lines))
io.input(io.stdin)

f = io.open(name)
print(pcall(f.read, f, "x"))
print(pcall(f.read, f, 1.5))
print(pcall(f.lines, f, table.unpack({}, 1, 251)))
print(f:write("no"))
f:close()
print(pcall(f.read, f))
print(io.open("/"):read())
print(pcall(io.lines("/")))
print(pcall(io.lines, "/no/such/file"))
assert(os.remove(name))
