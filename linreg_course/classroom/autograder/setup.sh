#!/usr/bin/env bash
# Gradescope runs this once, to build its image. Nothing is downloaded after it.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
scratch=$(mktemp -d)
export PIP_NO_CACHE_DIR=1 PIP_ONLY_BINARY=:all: DEBIAN_FRONTEND=noninteractive

# Ubuntu 22.04's Python and bubblewrap are both too old, so they come from conda-forge.
apt-get update -q
apt-get install -qy --no-install-recommends python3-venv ca-certificates
python3 -m venv "$scratch"
"$scratch/bin/pip" install py-rattler==0.28.0
RATTLER_CACHE_DIR="$scratch/cache" "$scratch/bin/python" - "$root/python" <<'END'
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def main():
    wanted = ["python @PYTHON@", "bubblewrap ==0.11.1", "pip"]
    found = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(found, sys.argv[1], show_progress=False)

asyncio.run(main())
os._exit(0)  # rattler's threads can abort a Python that shuts down in the usual way
END
rm -r "$scratch"

cd "$root/source"
"$root/python/bin/python" -m pip install -r requirements.txt -c constraints.txt
"$root/python/bin/python" -c "import linreg_course.classroom.autograder.__main__"
# The portable sandbox, for a container that does not let bubblewrap start.
LINREG_CACHE="$root/runtime" "$root/python/bin/python" -m linreg_course.classroom.execute.portable
