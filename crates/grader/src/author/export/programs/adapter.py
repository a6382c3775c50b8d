"""Runs a checker or an interactor that was written for another judge as an output validator.

Usage: INPUT ANSWER FEEDBACK_DIR [OPTION...] [-- ARGUMENT...]. The programs and their style are
in grader_adapter.json, and they get the ARGUMENTs. The options describe the case:

--case-points=N  the points for which the checker gives full marks
--partial        an output may earn a part of the case's score
--worth=N        write that score, out of N, to score.txt and not to score_multiplier.txt
"""

from __future__ import annotations

import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from typing import BinaryIO, NamedTuple

HERE = os.path.dirname(os.path.abspath(__file__))
# A runtime that crashes exits with 1 or 2, which are verdicts to testlib.
CRASH = re.compile(
    r"^(Traceback \(most recent call last\)|Exception in thread |SyntaxError: "
    r"|IndentationError: |Node\.js v|/.*: [Ss]yntax error)",
    re.MULTILINE,
)
PRINTED_REJECTION = re.compile(
    r"\W*(wa|pe|wrong|incorrect|invalid|mismatch|fail(ed|ure)?|reject(ed)?)\b"
    r"|(no|false|bad|not ok|translate:(wrong|partial))$|(0|0?\.\d+)(\s|$)",
    re.IGNORECASE,
)


class JudgeError(Exception):
    """The program broke its protocol, so nothing is known about the solution."""


class Result(NamedTuple):
    accepted: bool
    share: float
    # Points that have yet to be compared with the case's full marks.
    points: float | None = None


ACCEPTED = Result(True, 1.0)
REJECTED = Result(False, 0.0)


def number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise JudgeError(f"its points are negative or not a number: {text!r}")
    return value


def leading_number(text: str) -> float | None:
    try:
        return float(text.split()[0])
    except (IndexError, ValueError):
        return None


def out_of(points: float, full: float) -> Result:
    if points > full + 1e-9:
        raise JudgeError(f"it gave {points} points out of {full}")
    return ACCEPTED if points >= full else Result(False, points / full)


class Case:
    def __init__(self, words: list[str], scratch: str) -> None:
        with open(os.path.join(HERE, "grader_adapter.json"), encoding="utf-8") as file:
            self.settings = json.load(file)
        self.input, self.answer, self.feedback = words[:3]
        self.output = os.path.join(scratch, "output")
        end = words.index("--") if "--" in words else len(words)
        self.options = dict(word.partition("=")[::2] for word in words[3:end])
        self.arguments = words[end + 1 :]
        self.case_points = float(self.options.get("--case-points", 0))

    def write(self, name: str, text: str) -> None:
        with open(os.path.join(self.feedback, name), "a", encoding="utf-8") as file:
            file.write(text)

    def take(self, name: str) -> str | None:
        """Reads a feedback file and removes it."""
        path = os.path.join(self.feedback, name)
        if not os.path.exists(path):
            return None
        with open(path, encoding="utf-8", errors="replace") as file:
            text = file.read()
        os.remove(path)
        return text

    def run(self, command: list[str], output: str, stdin: BinaryIO | None) -> Result:
        """With no `stdin`, the program is the interactor, and talks on our own streams."""
        style = self.settings["style"]
        paths = {
            "cms": [self.input, self.answer, output],
            "kattis": [self.input, self.answer, self.feedback],
        }.get(style, [self.input, output, self.answer])
        words = [
            word.replace("{here}", HERE).replace("{python}", sys.executable)
            for word in command
        ]
        # SIGPIPE stays ignored, so that a solution that ends early cannot kill the interactor.
        ended = subprocess.run(
            words + paths + self.arguments,
            stdin=stdin,
            stdout=None if stdin is None else subprocess.PIPE,
            stderr=subprocess.PIPE,
            restore_signals=False,
            check=False,
        )
        stdout = (ended.stdout or b"").decode(errors="replace").strip()
        stderr = ended.stderr.decode(errors="replace")
        self.write("judgemessage.txt", (stderr.strip() or stdout)[-4000:] + "\n")
        code = ended.returncode
        if style == "testlib":
            result = self.read_testlib(code, stdout, stderr)
            if result.accepted and stdin is not None:
                self.refuse_cms_checker(words, output, stdout)
            return result
        if style == "kattis":
            return self.read_kattis(code)
        if style == "cms" and code == 0:
            return out_of(number(stdout.partition("\n")[0]), 1)
        if style == "jutge" and code >= 0 and stdout in ("AC", "WA", "PE", "IC"):
            return ACCEPTED if stdout == "AC" else REJECTED
        raise JudgeError(f"it ended with {code}, and gave no verdict")

    def refuse_cms_checker(self, words: list[str], output: str, stdout: str) -> None:
        """Called in testlib's order, a checker for CMS gives full marks to anything."""
        score = leading_number(stdout)
        if score is None:
            return
        again = subprocess.run(
            words + [self.input, self.answer, output] + self.arguments,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        other = leading_number(again.stdout.decode(errors="replace"))
        if again.returncode == 0 and other is not None and other < score:
            raise JudgeError("it seems to be written for CMS, and not for testlib")

    def read_testlib(self, code: int, stdout: str, stderr: str) -> Result:
        if code < 0 or CRASH.search(stderr):
            raise JudgeError(f"it crashed: {''.join(stderr.splitlines()[-1:])}")
        message = stderr.strip() or stdout
        # A checker that rejects may be quoting the output, so exit code 1 never earns everything.
        if not (code == 1 and self.settings["full_marks"] == 1):
            for points in re.findall(r"partially correct \((\d+)\)", message):
                if code in (int(points) % 256, (int(points) + 50) % 256):
                    return self.with_points(points)
        if code == 7:
            for line in reversed(message.splitlines()):
                found = re.search(r"points (?:points_info=)?([-+.\d]\S*)", line)
                if found:
                    return self.with_points(found[1])
            return self.with_points("".join(message.split()[:1]))
        if code == 0 and PRINTED_REJECTION.match(stdout):
            raise JudgeError(
                "it exited with 0, which means accepted, but printed a rejection"
            )
        if code not in (0, 1, 2, 4, 8):
            raise JudgeError(f"it exited with {code}")
        return REJECTED if code else ACCEPTED

    def read_kattis(self, code: int) -> Result:
        points, share = self.take("score.txt"), self.take("score_multiplier.txt")
        if code == 43:
            return REJECTED
        if code != 42:
            raise JudgeError(f"it exited with {code}")
        if points is not None and share is not None:
            raise JudgeError("it wrote both score.txt and score_multiplier.txt")
        if share is not None:
            result = out_of(number(share), 1)
            return (
                Result(True, result.share)
                if self.settings["points"] == "score"
                else result
            )
        return ACCEPTED if points is None else self.with_points(points)

    def with_points(self, text: str) -> Result:
        meaning = self.settings["points"]
        if meaning == "out of":
            return out_of(number(text), self.settings["full_marks"])
        if meaning == "out of case":
            return Result(False, 0.0, number(text))
        if meaning != "score":
            raise JudgeError("it gave a score, which this problem does not allow")
        if not self.case_points:
            return ACCEPTED
        return Result(True, out_of(number(text), self.case_points).share)

    def check(self, output: str) -> Result:
        """The result of the first checker that does not accept `output`, or else of the last."""
        result = ACCEPTED
        for command in self.settings["checkers"]:
            with open(
                output if self.settings["style"] == "kattis" else os.devnull, "rb"
            ) as stdin:
                result = self.run(command, output, stdin)
            if not result.accepted:
                break
        return result

    def out_of_case(self, result: Result, asks_about_answer: bool) -> Result:
        """If the checker gave more than the case's points, full marks are what the answer gets."""
        if not result.points:
            return result
        if result.points <= self.case_points:
            return out_of(result.points, self.case_points)
        of_answer = self.check(self.answer) if asks_about_answer else ACCEPTED
        if of_answer.points:
            return out_of(min(result.points, of_answer.points), of_answer.points)
        if self.case_points or not of_answer.accepted:
            raise JudgeError(f"cannot tell what {result.points} points are worth")
        return out_of(result.points, 1) if result.points <= 1 else REJECTED

    def judge(self) -> Result:
        interactor = self.settings["interactor"]
        with open(self.output, "wb") as file:
            if not interactor:
                shutil.copyfileobj(sys.stdin.buffer, file)
        if interactor:
            result = self.out_of_case(self.run(interactor, self.output, None), False)
            if not result.accepted or not self.settings["checkers"]:
                return result
        return self.out_of_case(self.check(self.output), True)

    def report(self, result: Result) -> int:
        is_partial = "--partial" in self.options
        if not (result.accepted or is_partial and result.share > 0):
            return 43
        if os.path.exists(os.path.join(self.feedback, "nextpass.in")):
            return 42
        share = result.share if is_partial else 1.0
        if "--worth" in self.options:
            self.write("score.txt", f"{share * float(self.options['--worth'])}\n")
        elif share < 1:
            self.write("score_multiplier.txt", f"{share}\n")
        return 42


def main() -> int:
    try:
        scratch = tempfile.TemporaryDirectory()
    except OSError:
        scratch = tempfile.TemporaryDirectory(dir=sys.argv[3])
    with scratch as folder:
        case = Case(sys.argv[1:], folder)
        try:
            return case.report(case.judge())
        except JudgeError as error:
            message = f"the checker or the interactor failed: {error}\n"
            case.write("judgemessage.txt", message)
            sys.stderr.write(message)
            return 1


if __name__ == "__main__":
    sys.exit(main())
