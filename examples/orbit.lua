-- Flies a satellite once around the Earth and reports its farthest and nearest points.
-- Shows classes and operator metamethods.

local Vector = {}
Vector.__index = Vector

local function vector(x, y)
  return setmetatable({ x = x, y = y }, Vector)
end

function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector.__mul(a, factor) return vector(a.x * factor, a.y * factor) end
function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end

local EARTH_GM = 398600.4418 -- km^3/s^2
local EARTH_RADIUS = 6371 -- km
local STEP = 0.25 -- s

local function gravity(position)
  local distance = position:length()
  return position * (-EARTH_GM / (distance * distance * distance))
end

local position, velocity = vector(EARTH_RADIUS + 400, 0), vector(0, 10)
local perigee, apogee, seconds = math.huge, 0, 0
repeat
  local was_south = position.y < 0
  velocity = velocity + gravity(position) * (STEP / 2)
  position = position + velocity * STEP
  velocity = velocity + gravity(position) * (STEP / 2)
  seconds = seconds + STEP

  local altitude = position:length() - EARTH_RADIUS
  perigee, apogee = math.min(perigee, altitude), math.max(apogee, altitude)
until was_south and position.y >= 0

print(("perigee %6.0f km"):format(perigee))
print(("apogee  %6.0f km"):format(apogee))
print(("period  %6.0f min"):format(seconds / 60))
