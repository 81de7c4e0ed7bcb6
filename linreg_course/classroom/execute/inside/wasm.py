"""The worker in WebAssembly, where some packages are absent and NumPy's integers have 32 bits.

It hides those differences where it can. Where it cannot, a reply carries a `doubt`, so that a wrong
result waits for a person.
"""

import ast
import builtins
import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from linreg_course import my_houses
from linreg_course.worker import Namespace, Reply, serve

_PLOTS = ("matplotlib", "mpl_toolkits", "pylab", "seaborn", "linreg.plots")
_OTHERS = ("pandas", "scipy", "sklearn", "statsmodels", "linreg.estimators", "linreg.numerics")
_IN_ADVANCE = ("numpy.fft", "numpy.ma", "numpy.polynomial", "numpy.typing", "statistics")
_WIDEN, _INT64 = "__widen__", "__int64__"  # added to the built-in names
_LARGE = 2**24  # 99 in 100 of the values that have overflowed are larger
_FLOATS = "may rely on floating-point errors, which this sandbox cannot report"
_RISKS = {  # words that a statement has: why it may go otherwise here
    "FloatingPointError": _FLOATS,
    "RuntimeWarning": _FLOATS,
    "errstate Exception": _FLOATS,
    "seterr": _FLOATS,
    "catch_warnings": _FLOATS,
    "dtype int": "may compare a type with `int`, which has 32 bits in this sandbox",
}

_noted: Reply = {}  # since the last reply


class _Absent(ModuleType):
    """Stands in for a package, or anything in it, so that an import alone does no harm."""

    def __init__(self, name: str, package: str) -> None:
        super().__init__(name)
        self._package = package
        self._note()

    def _note(self, *args: object, **kwargs: object) -> "_Absent":
        _noted.update(lacks=self._package, doubt=f"needs {self._package}, which this sandbox lacks")
        return self

    def _refuse(self, *args: object, **kwargs: object) -> Any:
        self._note()
        raise ModuleNotFoundError(f"This sandbox has no {self._package}")

    def __getattr__(self, name: str) -> "_Absent":
        if name == "__all__":  # `from scipy import *` is about to bring in nothing
            self._note()
        if name.startswith("_"):
            raise AttributeError(name)
        return type(self)(name, self._package)

    def __instancecheck__(self, instance: object) -> bool:
        return False

    __call__ = __mro_entries__ = _refuse


class _Plot(_Absent):
    """Draws nothing, and lets the code around a plot carry on."""

    __call__ = __getitem__ = __setitem__ = _Absent._note

    def __iter__(self) -> Iterator[_Absent]:
        return iter([self._note()] * 2)  # as in `fig, ax = plt.subplots()`


class _AbsentFinder:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        for package in (*_PLOTS, *_OTHERS):
            if f"{name}.".startswith(f"{package}."):
                return ModuleSpec(name, self, origin=package, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> _Absent:
        return (_Plot if spec.origin in _PLOTS else _Absent)(spec.name, str(spec.origin))

    def exec_module(self, module: _Absent) -> None:
        pass


def _widen(value: Any) -> Any:
    """With 32 bits, even the square of a price overflows."""
    if type(value) not in (np.ndarray, np.int32) or value.dtype != np.int32:
        return value
    value = value.astype(np.int64)
    if value.size and abs(value).max() > _LARGE:
        _noted.setdefault("doubt", "may have overflowed this sandbox's 32-bit integers")
    return value


def _widened(node: Any) -> Any:
    match node:
        case ast.keyword("dtype", ast.Name("int") as kind):
            kind.id = _INT64
        case ast.Call(ast.Attribute(attr="astype"), [ast.Name("int") as kind]):
            kind.id = _INT64
    if not isinstance(node, ast.Call | ast.BinOp):
        return node
    name = ast.copy_location(ast.Name(_WIDEN, ast.Load()), node)
    return ast.copy_location(ast.Call(name, [node], []), node)


class _WasmNamespace(Namespace):
    def visit(self, tree: ast.Module) -> ast.Module:
        """Pass what each call and operator returns through `_widen`, unless 32 bits are meant."""
        nodes = list(ast.walk(tree))
        words = {getattr(node, key, None) for node in nodes for key in ("id", "attr")}
        for risk, doubt in _RISKS.items():
            if words.issuperset(risk.split()):
                _noted["doubt"] = doubt
        if words.isdisjoint(["int32", _WIDEN]):  # a statement may be run twice
            for node in nodes:
                for field, old in ast.iter_fields(node):
                    new = list(map(_widened, old)) if isinstance(old, list) else _widened(old)
                    setattr(node, field, new)
        return tree

    def compile(self, tree: ast.Module, cell: str) -> CodeType:
        return super().compile(self.visit(tree), cell)

    def warm_up(self) -> None:
        self._ipython().ast_transformers.append(self)  # for the code in a magic
        self.parse("<warming up>", "%matplotlib inline")

    def record(self, **request: Any) -> Reply:  # type: ignore[override]
        meant = np.dtype(np.int32).str in repr(request["inputs"])
        setattr(builtins, _WIDEN, (lambda value: value) if meant else _widen)
        try:
            return super().record(**request)
        finally:
            setattr(builtins, _WIDEN, _widen)

    def answer(self, request: dict[str, Any]) -> Reply:
        _noted.clear()
        return super().answer(request) | _noted


def prepare() -> None:
    """Do the slow parts of starting. The memory is saved afterwards, for every notebook."""
    for name in _IN_ADVANCE:
        import_module(name)
    my_houses("anyone", 1)
    vars(builtins).update({_WIDEN: _widen, _INT64: np.int64})
    _namespace.warm_up()
    sys.meta_path.insert(0, _AbsentFinder())


def main() -> None:
    serve(_namespace)


_namespace = _WasmNamespace()
