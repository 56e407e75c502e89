-- Runs the scripts named as arguments in one process. bin/perigee has the JVM record this run, to
-- learn which classes and methods belong in its start-up cache.
for _, path in ipairs({ ... }) do
  dofile(path)
end
