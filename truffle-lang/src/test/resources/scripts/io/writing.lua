local name = os.tmpname()
local function contents()
  local f <close> = assert(io.open(name))
  return f:read("a")
end

print(io.write(1, " ", 2.0, " ", -0.5, " ", 1e100, " ", math.mininteger, "\n") == io.stdout)
print(pcall(io.write, {}))
print(io.stdout:close())
print(io.type(io.stderr), io.type(1), getmetatable(io.stdin).__name)

-- Reading and writing share one position.
local f = assert(io.open(name, "w+"))
f:write("abcdef"):seek("set", 1)
print(f:read(2), f:seek("cur"), f:write("X"):seek("cur", -2), f:read("a"), f:seek("end", -1))
print(f:seek("set", -1))
print(pcall(f.seek, f, "middle"))
f:close()
print(tostring(f), io.type(f), pcall(f.close, f))

f = assert(io.open(name, "a+b"))
f:seek("set")
print(f:read(1), f:write("!"):seek(), contents())
f:close()

for _, mode in ipairs({ "full", "line", "no" }) do
  local out <close> = assert(io.open(name, "w"))
  out:setvbuf(mode)
  out:write("a\nb")
  print(mode, #contents(), out:flush() and #contents(), out:read())
end

for _, mode in ipairs({ "", "rw", "rb+", "+" }) do print(pcall(io.open, name, mode)) end
print(io.open("/no/such/file", "w"))

io.output(name):write(("0123456789"):rep(20000))
io.write("end")
print(io.close(), pcall(io.write, "x"))
io.output(io.stdout)
print(#contents(), contents():sub(-5))

-- The collector closes a file that was dropped.
local function drop() io.open(name, "w"):write("dropped") end
drop()
collectgarbage()
print(contents())

f = io.tmpfile()
print(f:write("scratch"):seek("set"), f:read("a"), f:close())

f = io.popen("echo one; echo two; exit 4")
print(f:read("l", "a"))
print(f:close())
print(io.popen("cat > " .. name, "w"):write("piped"):close())
print(contents(), pcall(io.popen, "true", "r+"))
assert(os.remove(name))
