-- A scanner counts the tokens of a text. It is all branches and tiny functions, and allocates
-- nothing.

local TEXT = [[
local total, limit = 0, 1500 -- the running sum
for index = 1, #items do
  local item = items[index]
  if item.price * item.count >= limit then total = total + item.price * 0.95 end
end
print("total: " .. total, 42)
]]
TEXT = TEXT:rep(40)

local function between(c, low, high) return c >= low and c <= high end
local function isDigit(c) return between(c, 48, 57) end
local function isLetter(c) return between(c, 97, 122) or between(c, 65, 90) or c == 95 end
local function isSpace(c) return c == 32 or c == 10 end
local function isInName(c) return isLetter(c) or isDigit(c) end
local function isInNumber(c) return isDigit(c) or c == 46 end

local function scan(text)
  local names, numbers, strings, symbols = 0, 0, 0, 0
  local at = 1
  while at <= #text do
    local c = text:byte(at)
    at = at + 1
    if isLetter(c) then
      while isInName(text:byte(at)) do at = at + 1 end
      names = names + 1
    elseif isDigit(c) then
      while isInNumber(text:byte(at)) do at = at + 1 end
      numbers = numbers + 1
    elseif c == 34 then
      while text:byte(at) ~= 34 do at = at + 1 end
      at, strings = at + 1, strings + 1
    elseif c == 45 and text:byte(at) == 45 then
      while text:byte(at) ~= 10 do at = at + 1 end
    elseif not isSpace(c) then
      symbols = symbols + 1
    end
  end
  return ((names * 1000 + numbers) * 1000 + strings) * 1000 + symbols
end

return function()
  return scan(TEXT)
end
