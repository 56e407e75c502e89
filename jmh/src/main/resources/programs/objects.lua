-- Method calls through two levels of inheritance, at a site that sees three classes.

local function class(parent)
  local methods = setmetatable({}, parent)
  methods.__index = methods
  return methods
end

local Account = class()
function Account:deposit(amount) self.balance = self.balance + amount end
function Account:fee() return 2 end
function Account:interest() return 0 end
function Account:close_month() self:deposit(self:interest() - self:fee()) end

local Savings = class(Account)
function Savings:interest() return self.balance // 200 end

local Premium = class(Savings)
function Premium:fee() return self.balance > 5000 and 0 or 9 end

local CLASSES = { Account, Savings, Premium }

return function()
  local accounts = {}
  for i = 1, 150 do
    accounts[i] = setmetatable({ balance = 40 * i }, CLASSES[i % 3 + 1])
  end
  for month = 1, 120 do
    for _, account in ipairs(accounts) do
      account:deposit(month % 7)
      account:close_month()
    end
  end
  local total = 0
  for _, account in ipairs(accounts) do
    total = total + account.balance
  end
  return total
end
