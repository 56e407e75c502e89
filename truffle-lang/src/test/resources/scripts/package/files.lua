local name = os.tmpname()
local function holding(text)
  assert(io.open(name, "wb")):write(text):close()
  return name
end

local line = "return debug.getinfo(1).currentline"
local dumped = string.dump(load("return 'binary'"))
for _, text in ipairs({
  "", "#only a comment", "\xEF\xBB\xBF", "\xEF\xBB\xBF" .. line, "#!lua\r\n\r\n" .. line,
  "\xEF\xBB\xBF#!lua\n" .. line, "return #[[\r\na\r\nb]], #'\xE9\xFF'", dumped, "#!lua\n" .. dumped,
}) do
  print(dofile(holding(text)))
end
print((select(2, loadfile(holding("\xEF\xBBreturn"))):match(":1:.*")))

print(loadfile(holding("return x, ..."), "t", { x = 1 })(2))
print(pcall(loadfile(name, "bt", nil)) == false, loadfile(name, "b"))
print(loadfile(holding(dumped), "t"))
print(loadfile("/no/such/file"))
print(pcall(dofile, "/"))

local resume = coroutine.wrap(dofile)
print(resume(holding("return coroutine.yield(1) + 1, 'done'")), resume(2))
assert(os.remove(name))
