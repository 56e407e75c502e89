-- Loops that vectorize or unroll, at lengths around the vector widths and across strips.
local function digest(t)
  local hash = 0
  for i = 0, #t do
    local v = t[i]
    if math.type(v) == "float" then v = v ~= v and 7 or string.unpack("i8", string.pack("d", v)) end
    hash = hash * 1000003 + (v or 1) ~ hash >> 29
  end
  return hash
end
local function floats(n, k)
  local t = {}
  for i = 1, n do t[i] = (i * k % 23 - 11) / 7 end
  return t
end
local function integers(n, k)
  local t = {}
  for i = 1, n do t[i] = i * k * 0x1E3779B97F4A7C15 >> i % 64 ~ -(i % 3) end
  return t
end

local function run(name, make, kernel)
  local hash = 0
  for _, n in ipairs { 40, 40, 40, 33, 2, 3, 4, 5, 8, 9, 10, 16, 17, 4200 } do
    local x, y = make(n, 3), make(n, 5)
    hash = hash * 31 + digest { kernel(x, y, n) } + digest(y)
    hash = hash * 31 + digest { kernel(x, x, n) } + digest(x)
  end
  print(name, hash)
end

run("saxpy", floats, function(x, y) for i = 1, #x do y[i] = 0.3 * x[i] + y[i] end end)
run("while", floats, function(x, y, n)
  local i = 1
  while i <= n do y[i] = x[i] / 3 - i; i = i + 1 end
  return i
end)
run("repeat", floats, function(x, y, n)
  local i = 1
  repeat y[i] = -x[i]; i = i + 1 until i > n
  return i
end)
run("stencil", floats, function(x, y, n) for i = 2, n - 1 do y[i] = x[i - 1] + x[i + 1] end end)
run("shift down", floats, function(x, y, n) for i = 1, n - 1 do y[i] = x[i + 1] end end)
run("shift up", floats, function(x, y, n) for i = n, 2, -1 do y[i] = x[i - 1] end end)
run("offset", integers, function(x, y, n)
  local by = n % 11
  for i = 1, n - by do y[i + by] = x[i] + 1 end
end)
run("reverse", integers, function(x, y, n) for i = 1, n do y[i] = x[n + 1 - i] end end)
run("first element", floats, function(x, y, n) for i = 1, n do y[i] = y[i] + x[1] end end)
run("prefix", floats, function(x, y, n) for i = 2, n do y[i] = y[i - 1] * 0.5 + x[i] end end)
run("fields", floats, function(x, y, n)
  local o = { x = x, y = y, k = 1.5 }
  for i = 1, n do o.y[i] = math.sqrt(math.abs(o.x[i])) * o.k end
end)
run("blend", floats, function(x, y, n)
  for i = 1, n do
    if x[i] > 1 then y[i] = 1.0 elseif x[i] < 0 then y[i] = x[i] * x[i] end
  end
end)
run("ipairs", integers, function(x, y) for i, v in ipairs(x) do y[i] = v * v + i // 4 end end)
run("sums", integers, function(x, y, n)
  local sum, bits, odd = 0, 0, 0
  for i = 1, n do
    sum, bits = sum + x[i] * y[i], bits ~ x[i]
    if y[i] % 2 == 1 then odd = odd + 1 end
  end
  return sum, bits, odd
end)
run("extremes", integers, function(x, y, n)
  local high, low = x[1], y[1]
  for i = 2, n do
    if x[i] > high then high = x[i] end
    low = math.min(low, y[i])
  end
  return high, low
end)
run("every other", integers, function(x, y, n)
  local sum, j = 0, 1
  for i = n, 1, -2 do sum = sum + x[i] - y[j]; j = j + 1 end
  return sum, j
end)
run("float sum", floats, function(x, y, n)
  local sum = 0
  for i = 3, n do sum = sum + x[i] * y[i] end
  return sum
end)
run("growing", integers, function(x, y, n) for i = 1, n do y[n + i] = x[i] end end)
run("from zero", integers, function(x, y, n)
  x[0], y[0] = 1, 2
  for i = 0, n - 1 do y[i] = x[i] - y[i] end
end)
run("guarded", integers, function(x, y, n)
  for i = 1, 2 * n do if i <= #y then y[i] = i end end
end)
run("largest", integers, function(_, _, n)
  local sum = 0
  for i = math.maxinteger - n, math.maxinteger do sum = sum + i * 3 end
  for i = math.mininteger + n, math.mininteger, -1 do sum = sum ~ i end
  local i, steps = math.maxinteger - n, 0
  while i > 0 do i, steps = i + 3, steps + i end
  return sum, i, steps
end)

local function past_the_end(x, y, n) for i = 1, n do y[i] = x[i] + 1 end end
for round = 1, 6 do
  local y = integers(60, 2)
  print((pcall(past_the_end, integers(50, 1), y, round < 6 and 50 or 60)), digest(y))
end
