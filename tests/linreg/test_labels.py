"""A label does not depend on the other cells that it is read with."""

from hypothesis import given, settings
from hypothesis import strategies as st

from linreg.datasets.tables.labels import label_of, labels_of

PIECES = [*"aBΣİ07.-+ '=\"|\t\n\x1c\xa0\u200b\u0301\u0338\uff5c\uff17²¨", '="', "N/A", "nan", "  "]
cells = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@settings(max_examples=1000, deadline=None, derandomize=True, database=None)
@given(st.lists(cells, max_size=5))
def test_many_cells_at_once_give_each_cells_own_label(column):
    assert labels_of(column) == list(map(label_of, column))
