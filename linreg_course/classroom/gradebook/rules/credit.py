"""Partial credit: what a named mistake earns."""

from collections.abc import Iterable, Mapping

from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.execute.verdicts import Verdict
from linreg_course.classroom.gradebook.rules.lines import Line, nearest, read_amount

Credit = Mapping[tuple[str, str], float]  # from an exercise's id and a mistake's name

# What the checker may find in any exercise, besides the mistakes that the exercise lists.
SHARED_MISTAKES = """
accumulator-not-reset added-up answer-in-tuple array-as-condition array-for-number axis-lost
back-to-front bad-argument bad-index bug-still-there caret-for-power changed-argument
column-not-flat comma-in-number constant-factor constant-offset cut-at-zero deviation-not-variance
divided-twice division-by-zero empty-input endless-loop entrywise-shapes extra-brackets
factor-of-ten factor-of-two fixed-width flattened flipped-sign floor-division function-not-called
gap-in-the-input global-variable index-out-of-range integer-array intercept-left-out left-in-logs
list-not-array m-minus-one m-n-confused mask-length mean-not-median mean-not-sum median-not-mean
missing-brackets missing-return missing-root missing-square multiplied-by-m nearly-right
no-such-attribute no-such-label none-used not-a-function not-a-mask not-a-number not-a-sequence
not-a-whole-number not-added-up not-square object-not-array off-by-one one-for-each-row one-minus
one-number-only only-one-entry only-the-first only-the-last outside-the-loop partly-right percentage
printed-not-returned product-shapes ragged-array robust-for-ordinary rounded sign-ignored sign-lost
singular-matrix square-rooted squared stacking-shapes steps-out-of-order stopped-early sum-not-mean
swapped-arguments text-not-number times-for-power too-many-indices too-slow transposed
undefined-name unused-argument upside-down variance-not-deviation whole-history wrong-arguments
wrong-axis wrong-constant wrong-extreme wrong-logarithm wrong-order wrong-reshape wrong-type
wrong-unpacking wrong-variable not-a-table wrong-columns wrong-index wrong-rows
"""


def creditable(verdict: Verdict) -> str:
    """The mistake that a rule may reward. A starter's own bug, left as it was, earns nothing."""
    return "" if verdict.status == "untouched" else verdict.mistake or ""


def read_credit(lines: Iterable[Line], assignment: Assignment) -> Credit:
    """From `EXERCISE: MISTAKE = AMOUNT`, which overrules `MISTAKE = AMOUNT`."""
    automatic = {exercise.id: exercise for exercise in assignment.exercises if exercise.automatic}
    credit: dict[tuple[str, str], float] = {}
    for line in sorted(lines, key=lambda line: ":" in line.key):
        name, _, mistake = (part.strip() for part in line.key.lower().rpartition(":"))
        if name and name not in automatic:
            raise line.error(f"The grader marks no exercise `{name}`.{nearest(name, automatic)}")
        exercises = [automatic[name]] if name else list(automatic.values())
        known = {m.name.lower() for e in exercises for m in e.mistakes} | {*SHARED_MISTAKES.split()}
        if mistake not in known:
            hint = nearest(mistake, known, "The class report names those that were made.")
            raise line.error(f"{name or 'This assignment'} has no mistake `{mistake}`.{hint}")
        amount = read_amount(line.value, line)
        if all(amount.of(exercise.points) > exercise.points for exercise in exercises):
            most = max((exercise.points for exercise in exercises), default=0)
            raise line.error(f"{amount} is more than a right answer earns, which is {most:g}.")
        credit |= {(e.id, mistake): min(amount.of(e.points), e.points) for e in exercises}
    return credit
