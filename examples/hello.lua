-- A first program: values, tables, functions and strings.

local planets = {
  { name = "Mercury", radius = 2439.7, moons = 0 },
  { name = "Venus", radius = 6051.8, moons = 0 },
  { name = "Earth", radius = 6371.0, moons = 1 },
  { name = "Mars", radius = 3389.5, moons = 2 },
}

local function plural(count, noun)
  return count .. " " .. noun .. (count == 1 and "" or "s")
end

print("Hello from " .. _VERSION .. "!")
table.sort(planets, function(a, b) return a.radius > b.radius end)
for rank, planet in ipairs(planets) do
  print(("%d. %-8s %7.1f km, %s"):format(rank, planet.name, planet.radius, plural(planet.moons, "moon")))
end
