-- An image stored row by row in one array is blurred, turned, and searched for bright spots. The
-- loops poll or allocate, so the collector may move the pixels while they point into them.

local Image = {}
Image.__index = Image

function Image.new(width, height)
  local pixels = {}
  for i = 1, width * height do
    pixels[i] = i * i % 251
  end
  return setmetatable({ width = width, height = height, pixels = pixels }, Image)
end

function Image:get(x, y) return self.pixels[(y - 1) * self.width + x] end
function Image:set(x, y, value) self.pixels[(y - 1) * self.width + x] = value end

function Image:blurColumns(into)
  for x = 1, self.width do
    for y = 3, self.height - 2 do
      local near = self:get(x, y - 1) + self:get(x, y + 1)
      local far = self:get(x, y - 2) + self:get(x, y + 2)
      into:set(x, y, (6 * self:get(x, y) + 4 * near + far) // 16)
    end
  end
end

function Image:turn(into)
  for y = 1, self.height do
    for x = 1, self.width do
      into:set(self.height - y + 1, x, self:get(x, y))
    end
  end
end

function Image:spots(contrast)
  local found = {}
  for y = 2, self.height - 1 do
    for x = 2, self.width - 1 do
      local around = self:get(x - 1, y) + self:get(x + 1, y) + self:get(x, y - 1) + self:get(x, y + 1)
      if 4 * self:get(x, y) - around > contrast then
        found = { x = x, y = y, next = found }
      end
    end
  end
  return found
end

local SIDE, ROUNDS = 40, 10
local photo, blurred, turned = Image.new(SIDE, SIDE), Image.new(SIDE, SIDE), Image.new(SIDE, SIDE)

return function()
  local checksum = 0
  for round = 1, ROUNDS do
    photo:blurColumns(blurred)
    blurred:turn(turned)
    local spot = turned:spots(200 + round)
    while spot.next do
      checksum = checksum + spot.x * spot.y
      spot = spot.next
    end
  end
  return checksum
end
