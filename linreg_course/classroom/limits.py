"""Every limit that the grader sets. `docs/sandbox.md` states them for instructors."""

MB = 2**20

# Files that the instructor brings.
FILES = 50_000
TOTAL_BYTES = 20_000 * MB
INNER_ZIPS = 2  # how deep: a student's zip, in a download, in a folder or a zip
TABLE_BYTES = 100 * MB

# One student's notebook.
NOTEBOOK_BYTES = 50 * MB
CELLS = 2_000
SOURCE_CHARACTERS = 1_000_000
SHOWN_CHARACTERS = 20_000  # a spreadsheet's cell holds 32,767

# One student's code.
STEP_SECONDS = 10.0
HURRY_AFTER_STEPS = 6  # in multiples of the time for one step
NOTEBOOK_STEPS = 30
START_SECONDS = 60.0
MEMORY_BYTES = 2048 * MB
DISK_BYTES = 64 * MB
FILE_BYTES = 16 * MB
REPLY_BYTES = 8 * MB
OPEN_FILES = 256
THREADS = 64
