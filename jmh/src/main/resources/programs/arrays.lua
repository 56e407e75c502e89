-- Float arrays in counted loops: heat spreads over a square plate stored row by row.

local SIDE, STEPS = 64, 30

local function diffuse(from, to)
  for row = 1, SIDE - 2 do
    for column = 2, SIDE - 1 do
      local i = row * SIDE + column
      to[i] = 0.25 * (from[i - 1] + from[i + 1] + from[i - SIDE] + from[i + SIDE])
    end
  end
end

return function()
  local plate, spare = {}, {}
  for i = 1, SIDE * SIDE do
    plate[i] = i <= SIDE and 100.0 or 0.5 * (i % 13)
    spare[i] = plate[i]
  end
  for _ = 1, STEPS do
    diffuse(plate, spare)
    plate, spare = spare, plate
  end
  local heat = 0.0
  for i = 1, #plate do
    heat = heat + plate[i]
  end
  return math.floor(heat * 1000)
end
