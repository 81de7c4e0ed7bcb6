"""Marks that people give: the page and the table that take them, and which of them stand."""
