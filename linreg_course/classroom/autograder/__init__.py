"""Gradescope's autograder: the zip that is uploaded, and the program that runs there."""

ZIP = "autograder.zip"
SUBMISSION = "submission_1"  # the folder in which Gradescope's export would have the files
ASSIGNMENT = "assignment"  # the assignment's folder, within the zip
SET_ASIDE = "Set aside"  # the question under which a person marks what the autograder could not
