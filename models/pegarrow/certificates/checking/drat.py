"""Rebuilds a rival's formula from the puzzle, and has an independent checker replay its DRAT refutation."""

import base64
import re
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from pegarrow.arrow.puzzle import ArrowPuzzle
from pegarrow.certificates.certificate import Proof
from pegarrow.certificates.checking import arrow_cnf, peg_cnf
from pegarrow.certificates.checking.claims import Rival
from pegarrow.certificates.checking.cnf import Cnf
from pegarrow.core.errors import CheckError, MissingExtra

MAX_PROOF_BYTES = 256 * 2**20
# Stricter than Python's int(), by which dratify would read "-0" as a clause's end and "1_0" as 10.
_STEP = re.compile(r"\s*(?:d\s++(?!0))?(?:-?[1-9][0-9]{0,17}\s+)*+0\s*", re.ASCII)


def formula(rival: Rival, check: Callable[[], None]) -> Cnf:
    cnf = Cnf(check)
    if isinstance(rival.puzzle, ArrowPuzzle):
        arrow_cnf.encode(cnf, rival.puzzle, rival)
    else:
        peg_cnf.encode(cnf, rival.puzzle, rival)
    return cnf


def pack(text: str) -> Proof:
    return {"kind": "drat", "zlib-base64": base64.b64encode(zlib.compress(text.encode())).decode()}


def unpack(proof: Proof) -> str:
    try:
        stream = zlib.decompressobj()
        text = stream.decompress(
            base64.b64decode(proof["zlib-base64"], validate=True), MAX_PROOF_BYTES
        ).decode()
    except (ValueError, zlib.error):
        raise CheckError("the DRAT proof is damaged: it does not unpack") from None
    if stream.unused_data:
        raise CheckError("the DRAT proof is damaged: there are bytes after its end")
    if not stream.eof:
        raise CheckError("the DRAT proof is cut short, or larger than the limit")
    return text


def check_refutation(cnf: Cnf, text: str) -> str:
    """Raise `CheckError` unless unit propagation derives each lemma, up to the empty clause.

    Each lemma then follows from the formula itself, whatever has been deleted. RAT steps are refused: dratify
    keeps a literal assigned after its reason is deleted, and would take the opposite literal as RAT.
    """
    try:
        import dratify
    except ImportError:
        raise MissingExtra("checking a DRAT proof", "proofs") from None

    def steps() -> Iterator[Any]:
        for number, line in enumerate(text.split("\n"), 1):
            cnf.check()
            if line.lstrip()[:1] in ("", "c"):
                continue
            if not _STEP.fullmatch(line):
                raise CheckError(f"the DRAT proof is damaged: line {number} is not a clause or a deletion")
            if max(map(int, re.findall("[0-9]+", line)), default=0) > cnf.variables:
                raise CheckError("the DRAT proof is about another formula: it has too many variables")
            yield from dratify.parse_proof(line)

    verdict = dratify.DRATChecker(dratify.parse_dimacs(cnf.dimacs()), check_rat=False).check(steps())
    if not (verdict.ok and verdict.reached_empty):
        raise CheckError(f"the DRAT proof does not refute the formula for this claim: {verdict.reason:.200}")
    return (
        f"a DRAT proof refutes a formula of {len(cnf.clauses):,} clauses that any such solution would satisfy"
    )
