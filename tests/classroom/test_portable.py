"""WebAssembly differs from an ordinary Python. That must never cost a student a mark."""

import shutil

import pytest

COST = "def cost(X, y, theta):\n    {}\n    return np.mean((X @ theta - y) ** 2) / 2"
MEAN = "answer = prices.mean()"
PLOT = "import matplotlib.pyplot as plt, numpy as np\nfig, ax = plt.subplots()\nax.plot(prices)\n"


def cost(first_line):
    return "cost-function", COST.format(first_line)


def mean(code):
    return "own-mean", code


RIGHT = {
    "unused-imports": cost("import pandas as pd, scipy.linalg; from linreg import Ridge, plots"),
    "plot-beside": mean(PLOT + MEAN),
    "plot-inside": cost("import matplotlib.pyplot as plt; plt.figure(); plt.plot(y); plt.show()"),
    "plot-in-loop": mean(
        PLOT + "answer = 0\nfor p in prices: ax.plot(p); answer += p / len(prices)"
    ),
    "table-beside": mean("import pandas as pd\npd.DataFrame(prices).describe()\n" + MEAN),
    "compared-after": mean(
        "import scipy\nanswer = np.mean(prices)\n"
        "it = scipy.stats.tmean(prices)\nnp.isclose(it, answer)"
    ),
    "takes-tables": cost("import pandas as pd; y = y.values if isinstance(y, pd.Series) else y"),
    "squares": mean("answer = np.sqrt(prices.astype(int) ** 2).mean()"),
    "large-sum": mean("answer = (np.array([int(p) for p in prices]) * 10**4).mean() / 10**4"),
    "large-int": mean("answer = (prices * 10**6).astype(int).mean() / 10**6"),
    "singular": cost(
        "try: np.linalg.inv(np.ones((2, 2))); return\n    except np.linalg.LinAlgError: pass"
    ),
    "recursion": cost("depth = lambda n: n and 1 + depth(n - 1); depth(900)"),
    "magics": mean(
        "%matplotlib inline\n!pip install x\n%time answer = np.sqrt(prices.astype(int) ** 2).mean()"
    ),
    "own-module": mean("open('mine.py', 'w').write('f = sum')\nimport mine\n" + MEAN + "\nmine.f"),
}
# Each is right in an ordinary Python. name: (exercise, code, what the marker is told)
WAITING = {
    "pandas": (*mean("import pandas as pd\nanswer = pd.Series(prices).mean()"), "needs pandas"),
    "estimator": (*cost("linreg.LinearRegression().fit(X, y)"), "needs linreg.estimators"),
    "star": (*mean("from scipy.stats import *\nanswer = tmean(prices)"), "needs scipy"),
    "helper": (
        "cost-function",
        "from sklearn import metrics\n"
        "def mse(a, b): return metrics.mean_squared_error(a, b)\n"
        "def cost(X, y, theta): return mse(X @ theta, y) / 2",
        "needs sklearn",
    ),
    "swallowed": (
        *cost("import scipy\n    try: scipy.linalg.norm(y)\n    except: return 0"),
        "scipy",
    ),
    "overwritten": (
        *mean("import pandas as pd\nanswer = 0\nanswer = pd.Series(prices).mean()"),
        "needs pandas",
    ),
    "in-place": (
        *mean(
            "import pandas as pd\nfound = [0]\ndef find(): found[0] = pd.Series(prices).mean()\n"
            "find()\nanswer = found[0]"
        ),
        "needs pandas",
    ),
    "history": (*mean("prices.mean()\nanswer = _"), "keeps no cell's result"),
    "overflow": (*mean("answer = np.sqrt(np.square(list(map(int, prices)))).mean()"), "32-bit"),
    "big-seed": (*cost("np.random.randint(2**40)"), "int32"),
    "float-errors": (
        *cost(
            "try:\n        with np.errstate(all='raise'): np.ones(1) / 0; return\n"
            "    except FloatingPointError: pass"
        ),
        "floating-point errors",
    ),
    "int-type": (*cost("if np.zeros(1, np.int64).dtype != int: return"), "32 bits"),
    "threads": (*cost("import threading; threading.Thread().start()"), "new thread"),
    "signals": (*cost("import signal; signal.pthread_kill"), "no attribute"),
}
# Each is wrong in an ordinary Python, and right if the line that needs pandas is left out.
SPOILT = {
    "rescaled": mean("import pandas as pd\nprices = pd.Series(prices) / 1000\n" + MEAN),
    "by-a-table": mean("import pandas as pd\nt = pd.Series(prices)\nprices = t / 2\n" + MEAN),
    "second-thoughts": mean(MEAN + "\nimport pandas as pd\nanswer = pd.Series(prices).median()"),
}
WRONG = {
    "wrong-by-one-import": mean("import pandas as pd, numpy as np\nanswer = np.median(prices)"),
    "wrong-by-a-plot": mean(PLOT + MEAN + " * 2"),
    "wrong-by-an-import": mean("import pandas as pd\nfrom scipy import stats\n" + MEAN + " * 2"),
    "typo": cost("np.maen(y)"),
}
SLOW = {
    "slow-call": cost("while True: pass"),
    "slow-loop": mean("answer = 0\nwhile True: pass"),
}


@pytest.fixture(scope="module", autouse=True)
def portable():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LINREG_SANDBOX", "portable")
        yield


def graded_class(room, cases, *options):
    for name, (exercise, code, *_) in cases.items():
        room.hand_in(name, room.work(name).answer(exercise, code))
    assert "Sandbox: portable" in room.grade(*options)
    return room


@pytest.fixture(scope="module")
def room(new_class):
    room = new_class()
    work = room.work("from-above").answer("own-mean", "answer = prices.mean() * factor")
    room.hand_in("from-above", work.add("import scipy\nfactor = 0\nfactor = scipy.special.exp2(0)"))
    work = room.work("namesake").answer(*WAITING["pandas"][:2]).answer("own-largest", "answer = 0")
    room.hand_in("namesake", work)
    return graded_class(room, RIGHT | WAITING | SPOILT | WRONG, "--timeout", 60)


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_answer_earns_its_marks(room, name):
    assert (room.lost(name), room.waiting(name)) == (set(), {"why-square"})
    assert "raised" not in room.feedback(name)


@pytest.mark.parametrize("name", WAITING)
def test_an_answer_that_cannot_work_here_waits_for_a_person(room, name):
    exercise, _, words = WAITING[name]
    assert (room.lost(name), room.waiting(name)) == (set(), {exercise, "why-square"})
    assert words in room.line(name, exercise)["note"]


@pytest.mark.parametrize("name", SPOILT)
def test_an_answer_does_not_pass_because_its_wrong_line_could_not_run(room, name):
    assert room.waiting(name) == {"own-mean", "why-square"}
    assert "NameError" not in room.feedback(name)


def test_only_the_marker_is_told_the_right_number(room):
    assert "For the data of pandas, the answer is " in room.page("marking.html")
    assert "For the data of" not in room.feedback("pandas") + room.page("marking.csv")


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_answer_still_gets_nothing(room, name):
    assert room.lost(name) == {WRONG[name][0]}


def test_doubt_follows_a_variable_to_another_exercise_but_not_to_its_namesake(room):
    assert room.waiting("from-above") == {"own-mean", "why-square"}
    assert room.lost("namesake") == {"own-largest"}


def test_running_out_of_time_may_be_the_sandboxs_doing(new_class):
    room = graded_class(new_class(), SLOW, "--timeout", 3)
    for name, (exercise, _) in SLOW.items():
        assert room.lost(name) == set()
        assert "slower" in room.line(name, exercise)["note"]


def test_given_code_that_needs_a_missing_package_costs_nobody_a_mark(new_class):
    room = new_class()
    notebook = room.hand_in("ann")
    room.homework = shutil.copytree(room.homework, room.folder / "hw1")
    for path in (notebook, room.homework / "assignment.json"):
        with_pandas = b"uniform(1, 100, 3) + __import__('pandas').Series([0]).sum()"
        path.write_bytes(path.read_bytes().replace(b"uniform(1, 100, 3)", with_pandas))
    room.grade()
    assert room.lost("ann") == set()
    assert "needs pandas" in room.line("ann", "own-largest")["note"]
