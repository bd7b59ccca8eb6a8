-- Feeds every bit of many results into the random stream, which a take's hashes cover. Each tick is one function or
-- operator, and prints its name, so the first tick that differs tells which.

local formulas = {
  ["%"] = function(a, b) return a % b end,
  ["^"] = function(a, b) return math.abs(a) ^ b + a ^ 2 + a ^ 3 + math.abs(a) ^ 0.5 end,
  ["a * b + c"] = function(a, b, c) return a * b + c end,
  ["clamp"] = function(a, b, c) return math.clamp(a, -math.abs(b), math.abs(c)) end,
  ["constants"] = function() return 1.1 ^ 7.3, 100.3 % 0.7, math.sin(1.2), math.log(7, 3), math.lerp(0.1, 7, 0.3) end,
  ["format"] = function(a) return tonumber(("%.3f"):format(a)), tonumber(tostring(a)) end,
  ["log of a base"] = function(a, b) return math.log(math.abs(a)), math.log(math.abs(a), 10), math.log(a, b) end,
  ["random"] = function() return math.random(), math.random(1000) end,
  ["randomseed"] = function(a) math.randomseed(a) return math.random() end,
  ["vectors"] = function(a, b, c)
    local v = (vec(a, b):rotated(c * 50) * c + vec(c, a)):normalized()
    return v.x, v.y, v:angle(), vec(a, b):length()
  end,
}
for name, value in pairs(math) do
  formulas[name] = formulas[name] or type(value) == "function" and value or function() return value end
end

local bits = buffer.create(8)

local function mix(sum, ...)
  for _, result in ipairs({ ... }) do
    -- Platforms give a NaN different signs, which scripts see only through a buffer.
    buffer.writef64(bits, 0, result == true and 1 or result == result and result or 0)
    sum = bit32.bxor(bit32.lrotate(sum, 5), buffer.readu32(bits, 0), buffer.readu32(bits, 4))
  end
  return sum
end

return {
  run = function()
    for name, formula in pairs(formulas) do
      local sum = 0
      for _ = 1, 500 do
        local function number() return (math.random() * 2 - 1) * (math.random(2) == 1 and 1 or 40) end
        sum = mix(sum, formula(number(), number(), number(), number(), number()))
      end
      math.randomseed(sum)
      print(name)
      wait(0)
    end
    print("finished")
  end,
}
