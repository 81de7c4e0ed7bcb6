#!/usr/bin/env bash
# Gradescope runs this for each submission.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
export PATH="$root/python/bin:$PATH" PYTHONPATH="$root/source" OPENBLAS_NUM_THREADS=1
export LINREG_CACHE="$root/runtime"

# This stands if Python crashes, or is killed for its memory.
cat > "$root/results/results.json" <<'END'
{
  "score": 0,
  "output": "The autograder stopped before it finished, so this 0 is not your mark. Submit again, and tell your instructor if it happens twice.",
  "stdout_visibility": "hidden"
}
END
exec "$root/python/bin/python" -P -X utf8 -m linreg_course.classroom.autograder "$root"
