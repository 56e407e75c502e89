-- Integer expressions, division by constants and small tables: check digits and weekdays.

local DOUBLED = { 0, 2, 4, 6, 8, 1, 3, 5, 7, 9 }
local MONTH_SHIFT = { 0, 3, 2, 5, 0, 3, 5, 1, 4, 6, 2, 4 }

local function checkDigit(number)
  local total = 0
  while number > 0 do
    total = total + DOUBLED[number % 10 + 1] + number // 10 % 10
    number = number // 100
  end
  return (10 - total % 10) % 10
end

local function weekday(year, month, day)
  if month < 3 then year = year - 1 end
  return (year + year // 4 - year // 100 + year // 400 + MONTH_SHIFT[month] + day) % 7
end

return function()
  local checksum = 0
  for i = 1, 5000 do
    local digit = checkDigit(i * 1000003 + 17)
    checksum = (checksum * 31 + digit + weekday(1600 + i % 800, i % 12 + 1, i % 28 + 1)) % 1000003
  end
  return checksum
end
