local outer <close> = open()
while outer do
  local inner <close> = open()
  if done(function() return inner end) then
    break
  end
end
if outer then return 1, open() end
return outer
