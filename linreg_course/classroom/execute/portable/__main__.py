"""Download and prepare the portable sandbox ahead of grading, and say where it is kept."""

import sys

from linreg_course.classroom import ClassroomError
from linreg_course.classroom.execute.kit import build_kit
from linreg_course.classroom.execute.portable.download import download
from linreg_course.classroom.execute.portable.launcher import Portable

try:
    folder = download()[0].parent
    with build_kit() as kit:
        Portable(kit)
except (ClassroomError, OSError) as error:
    sys.exit(str(error))
print(f"The portable sandbox is ready. Its downloads are in {folder}")
