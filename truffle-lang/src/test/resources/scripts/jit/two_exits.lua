-- Both sides of a branch leave compiled code, and it still matters which.
local left, right
local function choose(isLeft, value)
  if isLeft then left = value else right = value end
end
local function scan(last)
  for i = 1, last do
    if i == last then choose(last % 2 == 1, last) end
  end
end

scan(1)
scan(2)
scan(300000)
print(left, right)
scan(300001)
print(left, right)
