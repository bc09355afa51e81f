"""Writes a built model for other solvers, and reads their answers back.

A file's comments hold a fingerprint of the model and, in the Boolean formats, each variable's value as
`vn = constant weight literal weight literal ...`.
"""

import hashlib
import re
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import cpmpy
from cpmpy.expressions.variables import NegBoolView
from cpmpy.tools.io import dimacs, opb, scip_formats
from cpmpy.transformations.get_variables import get_variables
from cpmpy.transformations.normalize import simplify_boolean, toplevel_list
from ortools.sat import cp_model_pb2

from pegarrow.core.errors import InputError, UsageError
from pegarrow.cpsat.bridge.translation import Expression, Translation

_COMMENTS = {".cnf": "c", ".wcnf": "c", ".opb": "*", ".mps": "*", ".lp": "\\", ".mzn": "%"}
_MINIZINC = {"and": "/\\", "or": "\\/", "sum": "+", "sub": "-", "mul": "*"}


def written(data: bytes, suffix: str, bound: int | None) -> str:
    """With a `bound`, only solutions at least that good remain."""
    model = Translation(cp_model_pb2.CpModelProto.FromString(data), is_exact=suffix not in (".mps", ".lp"))
    cost, constraints = model.cost, model.constraints
    if bound is not None:
        constraints.append((0 if cost is None else cost) + model.offset <= bound * model.scale)
    # A writer cannot always spell "false", nor a model with nothing in it.
    spare = cpmpy.boolvar(name="spare")
    constraints = [c for c in simplify_boolean(toplevel_list(constraints)) if str(c) != "boolval(True)"]
    impossible = any(str(constraint) == "boolval(False)" for constraint in constraints)
    whole = cpmpy.Model([spare, ~spare] if impossible else [spare, *constraints])
    notes = [f"pegarrow model {_fingerprint(data)}"]
    if suffix in (
        ".mps",
        ".lp",
    ):  # Into plain inequalities: SCIP would write indicators, which few others read.
        whole = cpmpy.Model(cpmpy.SolverLookup.get("highs").transform(whole.constraints))
    if suffix in (".mps", ".lp", ".mzn"):
        if cost is not None:
            whole.objective(model.scale * cost + model.scale * model.offset, minimize=model.scale > 0)
        text = (
            _minizinc(whole) if suffix == ".mzn" else scip_formats.write_scip_format(whole, format=suffix[1:])
        )
    else:
        if suffix == ".wcnf" or (suffix == ".opb" and cost is not None):
            whole.minimize(~spare if cost is None else cost)
        text = _boolean(whole, suffix, notes)
    comments = "".join(f"{_COMMENTS[suffix]} {note}\n" for note in notes)
    first, _, rest = text.partition("\n")
    return f"{first}\n{comments}{rest}\n" if suffix == ".opb" else comments + text


def _fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _boolean(model: Any, suffix: str, notes: list[str]) -> str:
    class Encodings:
        @staticmethod
        def annotate(variables: list[Any], encodings: Mapping[str, Any]) -> None:
            number = {each.name: n for n, each in enumerate(variables, 1)}
            terms = {each.name: ([(1, each)], 0) for each in variables}
            terms |= {name: encoding.encode_term() for name, encoding in encodings.items()}
            for name, (weighted, constant) in terms.items():
                if re.fullmatch(r"v\d+", name):
                    pairs = (f"{w} {number[bit.name]}" for w, bit in weighted if bit.name in number)
                    notes.append(" ".join([name, "=", str(constant), *pairs]))

    with warnings.catch_warnings(action="ignore"):  # That the cost lacks its constant.
        if suffix == ".opb":
            return str(opb.write_opb(model, annotate_bool=Encodings))
        try:
            return str(dimacs.write_dimacs(model, p_header=suffix == ".cnf", annotate_bool=Encodings))
        except NotImplementedError as error:
            if "boolval(False)" not in str(error):
                raise
    return "p cnf 1 2\n1 0\n-1 0\n" if suffix == ".cnf" else "h 1 0\nh -1 0\n"  # Encoding it refuted it.


def _minizinc(model: Any) -> str:
    def lines() -> Iterator[str]:
        for each in get_variables([model.constraints, [model.objective_] * model.has_objective()]):
            yield f"var {'bool' if each.is_bool() else f'{each.lb}..{each.ub}'}: {each.name};"
        yield from (f"constraint {_spelt(constraint)};" for constraint in model.constraints)
        goal = "minimize" if model.objective_is_min else "maximize"
        yield f"solve {goal} {_spelt(model.objective_)};" if model.has_objective() else "solve satisfy;"

    return "\n".join(lines()) + "\n"


def _spelt(term: Expression) -> str:
    """In MiniZinc. CPMpy's own writer needs MiniZinc to be installed."""
    if isinstance(term, NegBoolView):
        return f"(not {(~term).name})"
    if not isinstance(term, cpmpy.expressions.core.Expression):
        return f"({int(term)})"
    if hasattr(term, "lb"):
        return str(term.name)
    if term.name == "wsum":
        return "(" + " + ".join(f"{w} * {_spelt(each)}" for w, each in zip(*term.args, strict=True)) + ")"
    parts = list(map(_spelt, term.args))
    if term.name == "xor":
        return f"xorall([{', '.join(parts)}])"
    if term.name in ("not", "-"):
        return f"({term.name} {parts[0]})"
    return "(" + f" {_MINIZINC.get(term.name, term.name)} ".join(parts) + ")"


def assignment(data: bytes, exported: str, answer: str) -> list[int]:
    """The value of each variable of the model, by the last solution in a solver's answer to the exported text."""
    if f"pegarrow model {_fingerprint(data)}" not in exported:
        raise UsageError("that file holds another model; give the same puzzle and settings as for the export")
    if encoded := re.findall(r"(?m)^[c*] v(\d+) = ([-\d ]+)$", exported):
        true, values = _true_bits(answer), {}
        for index, numbers in encoded:
            constant, *pairs = map(int, numbers.split())
            values[int(index)] = constant + sum(
                w for w, bit in zip(pairs[::2], pairs[1::2], strict=True) if bit in true
            )
    else:
        named = re.findall(r'\bv(\d+)"?[ \t]*[=:]?[ \t]*(true|false|-?\d[\d.]*(?:e[-+]?\d\d?)?)', answer)
        values = {int(index): round(float({"true": 1, "false": 0}.get(word, word))) for index, word in named}
        if not values and not re.search(r"(?i)objective value", answer):
            raise InputError("the answer holds no solution: expected lines such as 'v12 1' or 'v12 = 1;'")
    # A MIP solver leaves out its zeros, and a file the variables that are in no constraint.
    domains = [each.domain for each in cp_model_pb2.CpModelProto.FromString(data).variables]
    return [values.get(n, min(max(0, domain[0]), domain[-1])) for n, domain in enumerate(domains)]


def _true_bits(answer: str) -> set[int]:
    last = re.split(r"(?m)^[os] .*\n(?=v )", answer)[-1]
    rows = re.findall(r"(?m)^v[ \t]+(.*)", last) or re.findall(r"(?m)^(?:-?\d+[ \t]*)++\r?$", last)
    words = " ".join(rows).split()
    if len(words) == 1 and re.fullmatch("[01]{2,}", words[0]):  # As MaxSAT solvers write it.
        return {n for n, bit in enumerate(words[0], 1) if bit == "1"}
    if words:
        return {int(word.lstrip("x")) for word in words if re.fullmatch(r"x?\d{1,18}", word)}
    if named := re.findall(r"(?m)^x(\d{1,18})[ \t=]+(\d+(?:\.\d*)?)", last):
        return {int(number) for number, value in named if float(value) > 0.5}
    raise InputError("the answer holds no solution: expected a line such as 'v 1 -2 3 0'")
