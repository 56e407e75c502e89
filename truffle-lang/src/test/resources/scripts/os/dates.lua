-- Nothing here depends on the local zone.
for _, time in ipairs({ 0, -1, 951825845, 1230768000, 1609459199, 1609675200, 1 << 40, -(1 << 35) }) do
  print(os.date("!%a %A %b %B %c|%C %d %D %e %F %g %G %h %H %I %j %m %M", time))
  print(os.date("!%p %r %R %S %T %u %U %V %w %W %x %X %y %Y %z %Z %% %Ey %Od%t.", time))
end
local t = os.date("!*t", 951825845)
print(t.year, t.month, t.day, t.hour, t.min, t.sec, t.wday, t.yday, t.isdst)

for _, format in ipairs({ "%", "%E", "%Ea rest", "%5d" }) do print(pcall(os.date, format)) end
print(pcall(os.date, "%Y", 1 << 60))
print(pcall(os.date, "%Y", 0.5))

t = { year = "2001", month = 14, day = -3, hour = 12.0, sec = 3661 }
local time = os.time(t)
print(t.year, t.month, t.day, t.hour, t.min, t.sec, t.yday, t.wday)
print(os.time(os.date("*t", time)) == time, os.difftime(time, time - 90))
print(os.time(setmetatable({}, { __index = t })) == time, math.type(os.time()))

print(pcall(os.time, { year = 2000, month = 1 }))
print(pcall(os.time, { year = 2000, month = 1, day = 1.5 }))
print(pcall(os.time, { year = 1 << 40, month = 1, day = 1 }))
print(pcall(os.time, { year = (1 << 31) + 1899, month = 14, day = 1 }))
