"""Where the first edition's chapters and sections are now, and the data that it set.

Exercise files in format 1 cite them by their old numbers, and so do old links to the site.
"""

from linreg_course.exercises.book import Section, find_chapter

CHAPTERS = {number: number for number in range(12)} | {12: 15, 13: 16}  # then: as published now
RENAMED = {"12-numerical-accuracy": "15-numerical-accuracy", "13-capstone": "16-capstone"}

# The sections that did not go with the rest of their chapter.
MOVED = {
    (11, "Standard errors"): Section(find_chapter(13), "Standard errors"),
    (11, "Collinearity"): Section(find_chapter(13), "Collinearity"),
    (11, "The bootstrap"): Section(find_chapter(13), "The bootstrap"),
    (11, "Prediction intervals"): Section(find_chapter(13), "Prediction intervals"),
    (11, "The bedroom puzzle"): Section(find_chapter(14), "The bedroom puzzle"),
    (13, "Your own data"): Section(find_chapter(17), "The template"),
}

# Exercises whose personal data has since changed. Learners' older notebooks still draw this.
GIVEN = {
    "value-an-extension": """\
sample = my_houses(student, 200)
theta = linreg.least_squares(linreg.add_intercept(sample.features), sample.price)
""",
    "how-far-out": """\
sample = my_houses(student, 60)
size, price = sample["size"], sample.price
""",
    "from-five-sums": """\
sample = my_houses(student, 50)
x, y = sample["size"] / 1000, sample.price / 1000
m, sum_x, sum_y, sum_xx, sum_xy = len(y), x.sum(), y.sum(), x @ x, x @ y
""",
    "next-years-houses": """\
sample = my_houses(student, 400)
X, y, year = linreg.add_intercept(sample.features), sample.price / 1000, sample["year_sold"]
""",
    "where-the-path-begins": """\
sample = my_houses(student, 40)
crowding = sample["bedrooms"] / sample["size"]
columns = np.column_stack([crowding, sample["floors"], sample["age"]])
Z = linreg.standardizer(columns).transform(columns)
y = sample.price / 1000
""",
}


def section_now(chapter: int, heading: str) -> Section:
    """The section that the first edition had under this chapter and heading.

    Examples
    --------
    >>> section_now(12, "QR").home.name
    'numerical-accuracy'
    >>> section_now(11, "The bootstrap").home.name
    'inference'
    """
    for (old_chapter, old_heading), section in MOVED.items():
        # Links took no notice of capitals, so stored files may have any.
        if (old_chapter, old_heading.lower()) == (chapter, heading.lower()):
            return section
    return Section(find_chapter(CHAPTERS[chapter]), heading)
