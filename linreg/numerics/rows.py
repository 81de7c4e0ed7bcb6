"""Passes over the data, in blocks that fit the processor's cache, so that X is never copied."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property, reduce

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from linreg._checks import Matrix, Vector
from linreg.numerics.basis import Basis, dense, sample_rows

BLOCK_VALUES = 2**18
MAX_BLOCK_ROWS = 8192
THREADED_VALUES = 1_500_000  # fewer are done before threads would pay for themselves
MANY_COLUMNS = 400  # with more, all their products cost more than a whole path from the rows
MAX_DENSITY = 0.05  # a sparse table with more is multiplied faster as dense blocks

_blas = cache(lambda: ThreadpoolController().select(user_api="blas"))
_borrowing = threading.Lock()


@dataclass
class Rows:
    """Examples, their weights if any, and the basis in which to see them. X may be sparse."""

    X: Matrix
    y: Vector
    weights: Vector | None
    basis: Basis

    def __post_init__(self) -> None:
        self.is_sparse = self.basis.plain and self.X.size < MAX_DENSITY * math.prod(self.X.shape)
        self.narrow = self.basis.size <= max(256, len(self.y) / 8)  # so AᵀA pays for one lasso
        self.weight = len(self.y) if self.weights is None else float(self.weights.sum())
        length = 1 if self.is_sparse else _block_length(self.basis.size + 1, tall=True)
        self.n_blocks = -(-len(self.y) // length)  # the parts that are added up to make `products`

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, index: slice | Vector) -> "Rows":
        weights = None if self.weights is None else self.weights[index]
        return Rows(self.X[index], self.y[index], weights, self.basis)

    @property
    def typical_y(self) -> float:
        """A lower quartile of y's distance from 0 or from its shift, whichever is nearer."""
        ys, shift = self.y[sample_rows(len(self), self.weights, 16)], float(self.basis.shift[-1])
        sizes = sorted(min(abs(y), abs(y - shift)) for y in ys.tolist() if y and y != shift)
        return sizes[len(sizes) // 4] * 2.0**-self.basis.y_exponent if sizes else np.inf

    def columns(self, keep_sparse: bool = False, kind: type = float) -> Matrix:
        """A = [1, u…, y], each row times the root of its weight."""
        if keep_sparse and self.is_sparse:
            y = self.y[:, None] - self.basis.shift[-1]
            ones, y = sparse.csr_array(np.ones((len(y), self.basis.first))), sparse.csr_array(y)
            block = sparse.hstack([ones, self.basis.sparse_features(self.X), y])
            return block if self.weights is None else sparse.diags_array(self.weights**0.5) @ block
        block = self.basis.columns(self.X, self.y, kind)
        if self.weights is not None:
            block *= np.sqrt(self.weights, dtype=kind)[:, None]
        return block

    A = cached_property(columns)  # only to be read: a table of one block is then copied just once

    @cached_property
    def gram(self) -> Matrix:
        return self.products(lambda A: dense(A.T.dot(A)))

    def products(self, product: Callable[[Matrix], Matrix]) -> Matrix:
        """The sum of a product over the blocks of A. A sparse A is one block."""
        if self.is_sparse:
            return product(self.columns(keep_sparse=True))
        return reduce(np.add, self.map(lambda block: product(block.A), tall=True))

    def map(self, work: Callable, tall: bool = False) -> Iterable:
        """The result of `work` on each block in turn. A tall block is larger than its factor."""
        if len(self) <= _block_length(width := self.basis.size + 1, tall):
            return [work(self)]
        return map_blocks(lambda i: work(self[i]), len(self), width, tall)


def _block_length(width: int, tall: bool) -> int:
    return max(min(BLOCK_VALUES // width, MAX_BLOCK_ROWS), 4 * width if tall else 16)


def map_blocks(work: Callable, n_rows: int, width: int, tall: bool = False) -> Iterator:
    """`work` on each slice of the rows in turn. In it, `dot` lets other threads run; @ may not."""
    length = _block_length(width, tall)
    blocks = [slice(start, start + length) for start in range(0, n_rows, length)]
    if n_rows < max(THREADED_VALUES / width, 32 * width) or not _borrowing.acquire(False):
        yield from map(work, blocks)
        return
    try:
        # BLAS shares out one narrow block badly, so its threads each take whole blocks instead.
        count = min((library["num_threads"] for library in _blas().info()), default=1)
        with _blas().limit(limits=1), ThreadPoolExecutor(count) as pool:
            yield from pool.map(np.errstate(**np.geterr())(work), blocks)  # or threads would warn
    finally:
        _borrowing.release()
