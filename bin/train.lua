-- Runs the scripts named as arguments in one process. bin/perigee has the JVM record this run, to
-- learn which classes and methods belong in its start-up cache. A script that returns a function is
-- a workload, and is repeated so that the compiler is recorded too.
for _, path in ipairs({ ... }) do
  local work = dofile(path)
  local deadline = os.clock() + 0.3
  while type(work) == "function" and os.clock() < deadline do
    work()
  end
end
