-- A calculator by precedence climbing. Shows patterns, closures and error handling.

local OPERATORS = {
  ["+"] = { precedence = 1, apply = function(a, b) return a + b end },
  ["-"] = { precedence = 1, apply = function(a, b) return a - b end },
  ["*"] = { precedence = 2, apply = function(a, b) return a * b end },
  ["/"] = { precedence = 2, apply = function(a, b) return a / b end },
}

local function evaluate(text)
  local next_token = text:gsub("[-+*/()]", " %0 "):gmatch("%S+")
  local token = next_token()

  local function advance()
    local taken = token
    token = next_token()
    return taken
  end

  local function expected(what)
    error(("expected %s, found %s"):format(what, token or "the end"), 0)
  end

  local expression

  local function operand()
    if token == "-" then
      advance()
      return -operand()
    elseif token == "(" then
      advance()
      local value = expression(0)
      if token ~= ")" then expected(")") end
      advance()
      return value
    end
    return token and tonumber(token) and tonumber(advance()) or expected("a number")
  end

  function expression(floor)
    local value = operand()
    while OPERATORS[token] and OPERATORS[token].precedence > floor do
      local operator = OPERATORS[advance()]
      value = operator.apply(value, expression(operator.precedence))
    end
    return value
  end

  local value = expression(0)
  return token and expected("an operator") or value
end

for _, text in ipairs({ "1 + 2 * 3", "(1 + 2) * -3", "10 - 4 - 3", "22 / 7", "2 * (3 + 4", "5 + apples" }) do
  local ok, result = pcall(evaluate, text)
  print(("%-14s %s %s"):format(text, ok and "=" or "!", result))
end
