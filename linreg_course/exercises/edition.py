"""Made by book_site/contents.py from _toc.yml. Make changes there, and run `make refresh`."""

# ruff: noqa: E501, RUF100
# fmt: off
PAGES = [  # the number that the site shows (or 0), the file and the title
    (0, "chapters/setup.md", "Setting up"),
    (0, "chapters/00-refresher.ipynb", "A refresher"),
    (1, "chapters/01-model.ipynb", "The model"),
    (2, "chapters/02-cost.ipynb", "The cost"),
    (3, "chapters/03-gradient-descent.ipynb", "Gradient descent"),
    (4, "chapters/04-feature-scaling.ipynb", "Feature scaling"),
    (5, "chapters/05-learning-rate.ipynb", "The learning rate"),
    (6, "chapters/06-normal-equation.ipynb", "The normal equation"),
    (7, "chapters/07-polynomial-features.ipynb", "Polynomial features"),
    (8, "chapters/08-evaluation.ipynb", "Evaluation"),
    (9, "chapters/09-regularization.ipynb", "Regularisation"),
    (10, "chapters/10-stochastic-descent.ipynb", "Stochastic descent"),
    (11, "chapters/11-diagnostics.ipynb", "Diagnostics"),
    (12, "chapters/12-noise.ipynb", "Noise"),
    (13, "chapters/13-inference.ipynb", "Inference"),
    (14, "chapters/14-causes.ipynb", "Causes"),
    (15, "chapters/15-numerical-accuracy.ipynb", "Numerical accuracy"),
    (16, "chapters/16-capstone.ipynb", "A whole project"),
    (17, "chapters/17-your-own-data.ipynb", "Your own data"),
    (0, "chapters/next-steps.ipynb", "Where next"),
]
