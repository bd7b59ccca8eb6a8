-- Runs the body of a scenario test, a little on each tick.

local host, engine = ...

local runs = engine.runs
local debug = debug -- The sandbox removes the global.

--- Calls that are searched for a line of the test's own file.
local MAX_CALL_DEPTH = 20

local test_runner = {}

---@type Run?
local test

---@param index integer Its place among the tests of its file.
function test_runner.start(index)
  test = runs.new(host.test_body(index))
end

---@param now integer
function test_runner.take_turn(now)
  local run = test
  if run and run.wake <= now then
    test = nil -- An error ends the test.
    host.begin_turn()
    if runs.resume(run, now) then
      host.test_passed()
    else
      test = run
    end
  end
end

--- The line of `file` on which the test waits.
---@param file string
---@return integer?
function test_runner.waiting_line(file)
  for level = 0, test and MAX_CALL_DEPTH or -1 do
    local source, line = debug.info(test.thread, level, "sl")
    if source == file then
      return line
    end
  end
  return nil
end

return test_runner
