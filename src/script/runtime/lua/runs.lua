-- The coroutines that a state's `run` and a test's body wait in.

local host = ...

local create, resume, status = coroutine.create, coroutine.resume, coroutine.status

local runs = {}

---@type Run|false
local current = false

---@param body function
---@return Run
function runs.new(body)
  return { thread = create(body), wake = 0 }
end

--- The run that the caller is in. A script's own coroutine is not one.
---@return Run|false
function runs.current()
  return current and current.thread == coroutine.running() and current
end

--- Call after an error, which may have cut `resume` short.
function runs.reset()
  current = false
end

--- Resumes a run until its next wait.
---@param run Run
---@param now integer
---@param ... any The arguments of its function, the first time.
---@return boolean finished
---@return any result What it returned first, if so.
function runs.resume(run, now, ...)
  current, run.wake = run, now + 1
  local ok, result = resume(run.thread, ...)
  current = false
  if not ok then
    host.caught(result, run.thread)
    error(result, 0)
  end
  return status(run.thread) == "dead", result
end

return runs
