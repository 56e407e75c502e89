-- Draws the Mandelbrot set: a tight floating-point loop.

local WIDTH, HEIGHT, LIMIT = 72, 25, 2000
local SHADES = ".,:;-=+*%"

local function escape_time(cx, cy)
  local x, y = 0.0, 0.0
  for step = 1, LIMIT do
    x, y = x * x - y * y + cx, 2 * x * y + cy
    if x * x + y * y > 4 then
      return step
    end
  end
end

for row = 0, HEIGHT - 1 do
  local line = {}
  for column = 0, WIDTH - 1 do
    local steps = escape_time(-2.1 + 2.8 * column / (WIDTH - 1), -1.2 + 2.4 * row / (HEIGHT - 1))
    local shade = steps and math.min((steps + 1) // 2, #SHADES)
    line[#line + 1] = shade and SHADES:sub(shade, shade) or "#"
  end
  print(table.concat(line))
end
