-- Behaviour trees and utility AI: which entry a `selector`, `sequence`, `utility` or `random` list picks, and when the
-- running one must end. It changes no state: `machine.lua` does that.
--
-- What a mind remembers of entries goes by their names, so that it outlasts a reload.

local host, engine = ...

local tick = engine.tick
local has_passed, is_held = tick.has_passed, tick.is_held
local explain_entry, explain_verdict = host.explain_entry, host.explain_verdict

local DEFAULT_MARGIN = 0.1

local lists = {}

--- Call on entering an entry or a state with a list: neither it nor its entries count as failed any more.
---@param mind Mind
---@param state State
local function forget_failures(mind, state)
  local failed_at = mind.failed_at
  if failed_at then
    failed_at[state.key] = nil
    for _, entry in ipairs(state.entries or {}) do
      failed_at[entry.key] = nil
    end
  end
end
lists.forget_failures = forget_failures

--- Call on leaving an entry that has a `cooldown`.
---@param mind Mind
---@param entry State
function lists.start_cooldown(mind, entry)
  mind.left_at = mind.left_at or {}
  mind.left_at[entry.key] = tick.now
end

---@param mind Mind
---@param entry State
---@return boolean
local function is_cooling(mind, entry)
  local left_at = entry.cooldown and mind.left_at and mind.left_at[entry.key]
  return left_at and not has_passed(mind, entry, "cooldown", entry.cooldown, left_at) or false
end

--- An entry is not ready, so it may interrupt once it is. A failure of this very tick stands, so that every round ends.
---@param failed_at table<string, integer>
---@param entry State
local function rearm(failed_at, entry)
  if failed_at[entry.key] and failed_at[entry.key] < tick.now then
    failed_at[entry.key] = nil
  end
end

--- Whether an entry that is not running is ready. If so, the caller gives the inspector its verdict.
---@param mind Mind
---@param self Agent
---@param entry State
---@param explaining boolean
---@return boolean
local function is_ready(mind, self, entry, explaining)
  if explaining then
    explain_entry(entry.index)
  end
  local cooling, when = entry.cooldown and is_cooling(mind, entry), entry.when
  if not cooling and (not when or when(self)) then
    return true
  elseif explaining then
    explain_verdict(entry.index, cooling and "cooling" or "false")
  end
  if mind.failed_at then
    rearm(mind.failed_at, entry)
  end
  return false
end

--- Checks what an entry's `score` or `weight` gave.
---@param entry State
---@param key "score"|"weight"
---@param value any
---@return number
local function to_number(entry, key, value)
  if value and (type(value) ~= "number" or value ~= value or key == "weight" and value == math.huge) then
    host.not_a_number(entry.index, key, value)
  end
  return value or 0
end

--- The ready entry with the highest score above 0, its score and target, and the score of the running one.
---@param mind Mind
---@param self Agent
---@param list State
---@param running State?
---@param explaining boolean
---@return State?, number, any, number
local function find_best(mind, self, list, running, explaining)
  local best, highest, best_target, running_score = nil, 0, nil, 0
  for _, entry in ipairs(list.entries) do
    if entry == running or is_ready(mind, self, entry, explaining) then
      if explaining then
        explain_entry(entry.index)
      end
      local score, target = entry.score(self)
      local verdict, failed_at = "ready", mind.failed_at
      score = to_number(entry, "score", score)
      if entry == running then
        verdict, running_score = "running", score
      elseif score <= 0 then
        verdict = "zero"
        if failed_at then
          rearm(failed_at, entry)
        end
      elseif failed_at and failed_at[entry.key] then
        verdict = "failed"
      elseif score > highest then
        best, highest, best_target = entry, score, target
      end
      if explaining then
        explain_verdict(entry.index, verdict, score)
      end
    end
  end
  return best, highest, best_target, running_score
end

--- What an entry of a `utility` list is entered with: its list's event, and the target that its `score` gave.
---@param mind Mind
---@param list State
---@param target any
---@return Event
local function event_with_target(mind, list, target)
  local inherited = mind.entry_events[list.depth]
  local event = inherited and table.clone(inherited) or {}
  if target ~= nil then
    event.target = target
  end
  return event
end

--- A ready entry, drawn by weight.
---@param mind Mind
---@param self Agent
---@param list State
---@param explaining boolean
---@return State?
local function draw(mind, self, list, explaining)
  local last = list.no_repeat and mind.last_picks and mind.last_picks[list.key]
  local drawn, repeated, total = nil, nil, 0
  for _, entry in ipairs(list.entries) do
    if is_ready(mind, self, entry, explaining) then
      local weight, verdict = entry.weight or 1, "ready"
      if type(weight) == "function" then
        weight = to_number(entry, "weight", (weight(self)))
      elseif type(weight) == "string" then
        weight = self.cfg[weight]
      end
      if weight <= 0 then
        verdict = "zero"
      elseif entry.key == last then
        verdict, repeated = "repeat", entry
      else
        -- Weighted reservoir sampling: one pass, and no table of candidates.
        total = total + weight
        drawn = (not drawn or host.random() * total < weight) and entry or drawn
      end
      if explaining then
        explain_verdict(entry.index, verdict, weight)
      end
    end
  end
  drawn = drawn or repeated
  if drawn and list.no_repeat then
    mind.last_picks = mind.last_picks or {}
    mind.last_picks[list.key] = drawn.key
  end
  return drawn
end

--- The entry that a list picks, from its position `first` on if it has an order, and the event to enter it with.
---@param mind Mind
---@param list State
---@param first integer
---@return State?, Event?
local function pick(mind, list, first)
  local self, explaining = mind.self, mind == tick.inspected
  if list.kind == "random" then
    return draw(mind, self, list, explaining)
  elseif list.kind == "utility" then
    local best, _, target = find_best(mind, self, list, nil, explaining)
    return best, best and event_with_target(mind, list, target)
  end
  for position = first, list.kind == "sequence" and first or #list.entries do
    local entry = list.entries[position]
    if is_ready(mind, self, entry, explaining) then
      return entry
    end
  end
  return nil
end

--- Starts a list, or starts it over. Returns its first entry and that entry's event; with no entry it has failed.
---@param mind Mind
---@param list State
---@return State?, Event?
function lists.first(mind, list)
  forget_failures(mind, list)
  return pick(mind, list, 1)
end

--- What follows an entry that has ended and been left.
---@param mind Mind
---@param entry State
---@param succeeded boolean
---@param has_lapsed boolean It failed because its `when` stopped holding.
---@return State? next
---@return Event? event
---@return boolean? ok With no next entry: whether the list has succeeded.
function lists.next(mind, entry, succeeded, has_lapsed)
  local list = entry.list
  local kind = list.kind
  if kind == "sequence" and succeeded and entry.position < #list.entries then
    return pick(mind, list, entry.position + 1)
  elseif succeeded or kind == "sequence" or kind == "random" then
    return nil, nil, succeeded
  end
  -- One that has lapsed or is cooling has stopped being ready already.
  if not has_lapsed and not is_cooling(mind, entry) then
    mind.failed_at = mind.failed_at or {}
    mind.failed_at[entry.key] = tick.now
  end
  return pick(mind, list, entry.position + 1)
end

--- Whether no `min_time` keeps `running` from being left. The inspector shows a delay on `waiting`.
---@param mind Mind
---@param running State
---@param waiting State
---@param explaining boolean
---@return boolean
local function may_leave(mind, running, waiting, explaining)
  if explaining then
    explain_entry(waiting.index)
  end
  local held = is_held(mind, running.depth)
  if explaining then
    explain_verdict(waiting.index, held and "held" or waiting == running and "false" or "ready")
  end
  return not held
end

--- Why a running entry ends by its own keys, if it does.
---@param mind Mind
---@param self Agent
---@param entry State
---@param explaining boolean
---@return Ending?
local function find_ending(mind, self, entry, explaining)
  if explaining then
    explain_entry(entry.index)
  end
  local timeout, when, ending = entry.timeout, entry.when, nil
  if timeout and has_passed(mind, entry, "timeout", timeout, mind.since[entry.depth]) then
    ending = "timed out"
  elseif when and not when(self) then
    return may_leave(mind, entry, entry, explaining) and "lapsed" or nil
  elseif entry.is_instant or entry.run and mind.runs[entry.depth] == false then
    -- A reload or a change of state has kept it from ending in its own time.
    ending = "succeeded"
  end
  if explaining then
    explain_verdict(entry.index, "running")
  end
  return ending
end

--- The entry of a `utility` list that outscores the running one by its margin, and the event to enter it with.
---@param mind Mind
---@param self Agent
---@param running State
---@param explaining boolean
---@return State?, Event?
local function find_better(mind, self, running, explaining)
  local list = running.list
  local best, highest, target, running_score = find_best(mind, self, list, running, explaining)
  if not best or highest <= running_score then
    return nil
  end
  local margin = list.margin or DEFAULT_MARGIN
  if highest <= running_score * (1 + (type(margin) == "string" and self.cfg[margin] or margin)) then
    if explaining then
      explain_verdict(best.index, "margin")
    end
  elseif may_leave(mind, running, best, explaining) then
    return best, event_with_target(mind, list, target)
  end
  return nil
end

--- The outermost running entry that must end, why, and the entry that interrupts it with its event, if one does.
---@param mind Mind
---@param self Agent
---@param running State[] The active entries, outermost first.
---@return State?, Ending?, State?, Event?
function lists.review(mind, self, running)
  local explaining = mind == tick.inspected
  for index = 1, #running do
    local entry = running[index]
    -- It was picked in this tick, and a `when` that rolls dice must not be asked twice.
    if mind.since[entry.depth] == tick.now then
      break
    end
    local earlier = entry.earlier
    for position = 1, #earlier do
      local rival = earlier[position]
      if is_ready(mind, self, rival, explaining) then
        if not (mind.failed_at and mind.failed_at[rival.key]) then
          if may_leave(mind, entry, rival, explaining) then
            return entry, "interrupted", rival
          end
          break
        elseif explaining then
          explain_verdict(rival.index, "failed")
        end
      end
    end
    local ending = entry.may_end and find_ending(mind, self, entry, explaining)
    if ending then
      return entry, ending
    elseif entry.score then
      local rival, event = find_better(mind, self, entry, explaining)
      if rival then
        return entry, "interrupted", rival, event
      end
    end
  end
  return nil
end

--- `review` as a row of conditions, for a mind with no failed entries; nil if it takes more than those in this state.
---@param leaf State
---@return EntryTest[]?
function lists.as_tests(leaf)
  local tests = {}
  if leaf.running and (leaf.entries or leaf.is_instant or leaf.with_min_time[1]) then
    return nil
  end
  for _, entry in ipairs(leaf.running or {}) do
    if entry.timeout or entry.score or entry.run then
      return nil
    end
    for _, rival in ipairs(entry.earlier) do
      if rival.cooldown or not rival.when then
        return nil
      end
      tests[#tests + 1] = { when = rival.when, index = rival.index, entry = entry, rival = rival }
    end
    local holds = entry.when
    if holds then
      tests[#tests + 1] = { when = function(self) return not holds(self) end, index = entry.index, entry = entry }
    end
  end
  return tests
end

return lists
