"""The arithmetic behind the estimators. Nothing here checks its input. Read it in this order:

basis, rows         shifted, scaled columns to compute with; a pass over them, a block at a time
factor, directions  the small matrix that stands in for all the rows; what it can tell apart
least_squares       the direct solution, its estimated error, and refinement to remove that
descent, iteration  batch and mini-batch gradient descent; short cuts that need no factor
ridge, lasso        the penalised solutions, for one penalty or many
exact, linalg       tools: sums and products that keep their rounding errors; QR and the SVD
"""
