"""Checks a certificate or a saved result against its puzzle."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pegarrow.arrow.puzzle import ArrowPuzzle, ArrowSolution
from pegarrow.certificates import certificate as files
from pegarrow.certificates.certificate import Certificate, Proof
from pegarrow.certificates.checking import arrow_arguments, drat, peg_arguments
from pegarrow.certificates.checking.claims import Rival, rivals
from pegarrow.certificates.checking.known import check_against_known, is_known_count
from pegarrow.certificates.checking.results import Verdict, is_about_changed_model, replayed, verify_result
from pegarrow.core.errors import CheckError, InputError, PegarrowError
from pegarrow.core.questions import Objective, Task
from pegarrow.core.results import AnyResult, Count, Evidence, Result
from pegarrow.core.storage import write_atomically
from pegarrow.formats import records, text
from pegarrow.peg.puzzle import PegPuzzle
from pegarrow.puzzles import Puzzle, ask

Source = Certificate | AnyResult | str | os.PathLike[str]


def verify(puzzle: Puzzle, claim: Source, *, dimacs: str | os.PathLike[str] | None = None) -> Verdict:
    """Check a certificate, a result, or the file of either. Raise `CheckError` if it is wrong.

    `dimacs` is a folder in which to write each formula and its DRAT proof, for outside checkers.
    """
    saved = claim if isinstance(claim, Certificate | Result | Count) else read_claim(Path(claim), puzzle)
    if isinstance(saved, Certificate):
        verdict = verify_certificate(puzzle, saved, lambda: None, None if dimacs is None else Path(dimacs))
        has_drat = any(proof["kind"] == "drat" for proof in saved.proofs)
    else:
        verdict, has_drat = _verify_claim(puzzle, saved), False
    if dimacs is None or has_drat:
        return verdict
    return replace(
        verdict, explanation=f"{verdict.explanation}; there is no DRAT proof, so no formula is written"
    )


def _verify_claim(puzzle: Puzzle, result: AnyResult) -> Verdict:
    verdict = verify_result(puzzle, result)
    if not is_about_changed_model(result):
        check_against_known(result)
    return verdict


def read_claim(path: Path, puzzle: Puzzle | None = None) -> Certificate | AnyResult:
    with text.naming(str(path)):
        return parse_claim(text.read_file(path, records.MAX_BYTES), puzzle)


def parse_claim(data: bytes, puzzle: Puzzle | None = None) -> Certificate | AnyResult:
    is_certificate = False
    try:
        content = text.clean(data)
        is_certificate = files.FORMAT in content[:200]
        record = records.load_json(content)
        if record.get("format") != files.FORMAT:
            return records.from_record(record, puzzle)
        is_certificate = False  # A newer version is not damage.
        records.check_version(record, files.FORMAT, files.VERSION)
        is_certificate = True
        return files.from_record(record)
    except InputError as error:
        if is_certificate:
            raise CheckError(f"the certificate is damaged: {error}") from None
        raise


def verify_certificate(
    puzzle: Puzzle, certificate: Certificate, check: Callable[[], None], dimacs: Path | None = None
) -> Verdict:
    result = certificate.result
    unproved = _verify_claim(puzzle, result)
    if not result.settled:
        raise CheckError(f"the result says {result.status}, which settles nothing")
    if certificate.second_opinion is not None:
        return _second_opinion(certificate, certificate.second_opinion)
    if isinstance(result, Count):
        sentences = [_check_list(result, certificate)]
    elif certificate.solutions:
        raise CheckError("it lists solutions, but its result is not a count")
    else:
        sentences = [replayed(result)] if result.solution else []
    needed = rivals(result, certificate.solutions)
    if len(needed) != len(certificate.proofs):
        raise CheckError(
            f"the claim needs {len(needed)} proofs, and the certificate has {len(certificate.proofs)}"
        )
    for number, (rival, proof) in enumerate(zip(needed, certificate.proofs, strict=True), 1):
        stem = dimacs and dimacs / f"refutation-{number}"
        sentences.append(f"{rival}: {_refute(rival, proof, check, stem)}")
    if is_about_changed_model(result):
        return unproved  # The proofs are about the puzzle, and the claim is not.
    return Verdict(Evidence.CERTIFIED, "; ".join(sentences))


def short_argument(rival: Rival, proof: Proof) -> str | None:
    """The sentence by which a proof that needs no DRAT refutes the rival; None if it does not."""
    puzzle, kind = rival.puzzle, proof["kind"]
    if kind == "extreme":
        return "no value can be better" if rival.value == _extreme(rival) else None
    if isinstance(puzzle, ArrowPuzzle):
        return arrow_arguments.ARGUMENTS[kind](puzzle, proof)
    return peg_arguments.ARGUMENTS[kind](puzzle, rival, proof)


def _extreme(rival: Rival) -> int:
    """A jump leaves the peg that made it and adds none, and nothing else can be counted below 0."""
    if isinstance(rival.puzzle, PegPuzzle) and rival.objective is Objective.STUCK:
        return len(rival.puzzle.pegs)
    return 1 if rival.objective is Objective.PEGS else 0


def _refute(rival: Rival, proof: Proof, check: Callable[[], None], stem: Path | None) -> str:
    try:
        if proof["kind"] == "drat":
            cnf, lines = drat.formula(rival, check), drat.unpack(proof)
            if stem is not None:
                stem.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(stem.with_suffix(".cnf"), cnf.dimacs())
                write_atomically(stem.with_suffix(".drat"), lines)
            return drat.check_refutation(cnf, lines)
        sentence = short_argument(rival, proof)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        if isinstance(error, PegarrowError) and not isinstance(error, InputError):
            raise
        raise CheckError(f"the proof that {rival} is damaged: {type(error).__name__} {error!s:.80}") from None
    if sentence is None:
        raise CheckError(f"the {proof['kind']} argument does not show that {rival}")
    return sentence


def _check_list(result: Count, certificate: Certificate) -> str:
    puzzle, listed = result.puzzle, certificate.solutions
    objective = ask(puzzle, Task.SOLVE).objective if puzzle.kind == "peg" else Objective.ANY
    if len({puzzle.replay(solution, objective) for solution in listed}) > 1:
        raise CheckError("the listed games leave different numbers of pegs")
    distinct = {s.path if result.paths and isinstance(s, ArrowSolution) else s for s in listed}
    if not len(distinct) == len(listed) == result.count:
        raise CheckError(
            f"the count is {result.count}, but the list has {len(distinct)} different of {len(listed)}"
        )
    return f"the {len(listed):,} listed solutions differ and replay"


def _second_opinion(certificate: Certificate, second: AnyResult) -> Verdict:
    """Anyone can write a second opinion, so only a known answer raises the evidence."""
    result = certificate.result
    if not (isinstance(result, Count) and isinstance(second, Count) and second.settled):
        raise CheckError("only an exact count can rest on a second opinion")
    if certificate.proofs or certificate.solutions:
        raise CheckError("a count rests on a second opinion or on a list and proofs, not on both")
    if (result.puzzle, result.count, result.paths) != (second.puzzle, second.count, second.paths):
        raise CheckError(f"the count is {result.count}, but the second opinion does not say the same")
    if second.method == result.method:
        raise CheckError(f"the second opinion is from the count's own method, {result.method!r:.60}")
    words = (
        f"there is no proof, only the file's word that {result.method!r:.60} and {second.method!r:.60} agree"
    )
    if is_known_count(result) and not is_about_changed_model(result):
        return Verdict(Evidence.CROSS_CHECKED, f"the count is the known answer; {words}", checked=False)
    return Verdict(Evidence.CLAIMED, words, checked=False)
