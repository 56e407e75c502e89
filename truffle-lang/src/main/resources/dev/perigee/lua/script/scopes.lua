-- Gives each set of bindings an environment. `shared` looks a name up in the global scope.
local shared = ...
local error, load, rawequal, setmetatable, type = error, load, rawequal, setmetatable, type

local library = {}
for name, value in pairs(_G) do library[name] = value end

local function fallback(name)
  if type(name) == "string" then return shared(name) end
end
setmetatable(_G, {__index = function(_, name) return fallback(name) end})

local scopes = {rawget = rawget, rawset = rawset}

-- Whether a global is still as the standard library set it.
function scopes.isStandard(name, value)
  return rawequal(library[name], value)
end

-- An environment whose variables live in bindings of the host's.
function scopes.over(get, put)
  return setmetatable({}, {
    __index = function(environment, name)
      if type(name) ~= "string" then return nil end
      local value = get(name)
      if value == nil then value = name == "_G" and environment or library[name] end
      if value == nil then value = fallback(name) end
      return value
    end,
    __newindex = function(_, name, value)
      if type(name) ~= "string" or name == "" then error("a binding needs a name", 2) end
      put(name, value)
    end,
  })
end

local function check(chunk, message)
  return chunk or error(message, 0)
end

function scopes.load(source, name, environment)
  return check(load(source, name, "t", environment))
end

-- A function from an environment to the chunk. All its results share their compiled code.
function scopes.compile(source, name)
  check(load(source, name, "t"))
  return check(load("local _ENV = ... return function(...) " .. source .. "\nend", name, "t"))
end

return scopes
