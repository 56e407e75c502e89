local a, b = ...
local limit <const> = 2 ^ 4 // 3
a = -a + b * limit, 1 // 0
b = a .. "-" .. (b .. "\n")
a, a[b], b = b, nil, a > 1
a = b and a.x or not b
print(a:get "key", {1, x = 2, [b] = 3, x = 4, ...})
return print(...)
