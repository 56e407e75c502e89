-- What is checked before a loop may turn out false without the loop being wrong.

local numbers, zeros = {}, {}
for i = 1, 60 do numbers[i], zeros[i] = i * 7 % 11, 0 end

local function weigh(list, weights)
  local sum = 0
  for i = 1, #list do
    if list[i] > 3 then sum = sum + weights[i] end
  end
  return sum
end

local total = 0
for _ = 1, 60 do total = total + weigh(numbers, numbers) end
print(total, weigh(zeros, nil), weigh(zeros, "text"), (pcall(weigh, numbers, nil)))

local function sumUntil(list, i, last)
  local sum = 0
  repeat
    sum = sum + list[i]
    i = i + 2
  until i == last
  return sum
end

total = 0
for _ = 1, 60 do total = total + sumUntil(numbers, 1, 61) end
print(total, (pcall(sumUntil, numbers, 1, 40)), (pcall(sumUntil, numbers, 9, 3)))

local function reset(flags, first, last)
  for i = first, last do flags[i] = false end
end

local flags, left = {}, 0
for round = 1, 60 do
  for i = 1, 50 do flags[i] = numbers end
  reset(flags, round % 5 + 1, 50 - round % 9)
  for i = 1, 50 do left = left + (flags[i] and i or 0) end
end
print(left)
