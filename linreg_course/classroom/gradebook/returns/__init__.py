"""What goes back to Canvas or Moodle: a table of grades and a zip of feedback."""
