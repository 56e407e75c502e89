-- Garbage with some survivors: each insertion into a persistent search tree copies a path.

local function insert(tree, key)
  if not tree then
    return { key = key, left = false, right = false }
  elseif key < tree.key then
    return { key = tree.key, left = insert(tree.left, key), right = tree.right }
  else
    return { key = tree.key, left = tree.left, right = insert(tree.right, key) }
  end
end

local function weigh(tree, depth)
  if not tree then return 0 end
  return tree.key * depth + weigh(tree.left, depth + 1) + weigh(tree.right, depth + 1)
end

return function()
  local tree, versions, key = false, {}, 1
  for i = 1, 1500 do
    key = key * 75 % 65537
    tree = insert(tree, key)
    if i % 250 == 0 then
      versions[#versions + 1] = tree
    end
  end
  local checksum = 0
  for _, version in ipairs(versions) do
    checksum = checksum + weigh(version, 1)
  end
  return checksum
end
