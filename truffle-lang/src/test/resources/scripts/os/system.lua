local name = os.tmpname()
print(os.rename(name, name .. "é"), io.open(name) == nil, os.remove(name .. "é"))
print(os.rename("/no/such/file", name))
print(os.remove("/no/such/file"))

print(os.execute(), os.execute("true"))
print(os.execute("exit 200"))
print(os.execute("kill -KILL $$"))

print(os.getenv("NO SUCH VARIABLE"), type(os.getenv("PATH")))
print(os.setlocale(), os.setlocale("POSIX"), os.setlocale("tlh_QO"), os.setlocale(nil, "time"))
print(pcall(os.setlocale, "C", "weather"))

local start = os.clock()
repeat until os.clock() > start
print(math.type(start), pcall(os.exit, "now"))
