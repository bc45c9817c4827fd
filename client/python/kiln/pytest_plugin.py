"""The fixtures `kiln_client` and `kiln_baseline`. Without pip, load them with `-p kiln.pytest_plugin`."""
import contextlib
import glob
import shlex
from pathlib import Path
from typing import Any, ContextManager, Generator, Iterator, Sequence

import pytest

from .asset import Witness, witness
from .baselines import Gate, Pictures, file_name, witnessing
from .client import Client, connect, shared
from .report import line_of, publish

GATED = pytest.StashKey[list[pytest.Item]]()      # the tests that have baselines
SHARED = pytest.StashKey[dict[str, list[str]]]()  # the structures of what each wider fixture drew
RESULTS = pytest.StashKey[list[dict[str, Any]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("kiln")
    group.addoption("--kiln-update", action="store_true", help="accept what is drawn now as the baselines")
    group.addoption("--kiln-report", metavar="DIR", default="kiln-report",
                    help="where the report on the baselines goes (kiln-report)")


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Reporter(config))


def pytest_collection_finish(session: pytest.Session) -> None:
    session.stash[SHARED] = dict[str, list[str]]()
    session.stash[GATED] = [item for item in session.items if "kiln_baseline" in fixtures_of(item)]


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, None]:
    """From before its fixtures, since one of those may draw the picture."""
    with watching([item] if "kiln_baseline" in fixtures_of(item) else []):
        yield


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
def pytest_fixture_setup(fixturedef: Any, request: pytest.FixtureRequest) -> Generator[None, Any, None]:
    """What a wider fixture draws counts for every test that uses it."""
    gated = [] if fixturedef.scope == "function" else request.session.stash[GATED]
    with watching([item for item in gated
                   if fixturedef.argname in fixtures_of(item) and request.node in item.listchain()]) as seen:
        yield
    if seen:
        request.session.stash[SHARED][fixturedef.argname] = seen.structures


def watching(items: Sequence[pytest.Item]) -> ContextManager[Witness | None]:
    """What is drawn for these tests, if there are any."""
    if not items:
        return contextlib.nullcontext()
    owns = [] if items[0].config.getoption("kiln_update") else list(map(folder_of, items))
    named = [folder for own in owns for folder in own.parent.glob(f"{glob.escape(own.name)}-*")]
    return witnessing(owns + named)


def fixtures_of(item: pytest.Item) -> Sequence[str]:
    return getattr(item, "fixturenames", ())


def folder_of(item: pytest.Item, suffix: str = "") -> Path:
    test = item.nodeid.partition("::")[2].replace("::", ".")
    return Path(item.path.parent, "baselines", item.path.stem, file_name(test + suffix))


class Reporter:
    """Results travel on each test's report, so that those of pytest-xdist's workers arrive too."""

    def __init__(self, config: pytest.Config) -> None:
        self.folder = config.invocation_params.dir / config.getoption("kiln_report")
        self.is_worker = hasattr(config, "workerinput")
        self.results: list[dict[str, Any]] = []

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if RESULTS in item.stash:
            report.kiln_results = item.stash[RESULTS].copy()
            item.stash[RESULTS].clear()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.results += getattr(report, "kiln_results", [])

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.results and not self.is_worker:
            names = [result["name"] for result in self.results]
            report = publish("pytest", names, map(line_of, self.results), self.folder)
            statuses = list(report.statuses.values())
            counts = ", ".join(f"{statuses.count(status)} {status}" for status in sorted(set(statuses)))
            terminalreporter.write_sep("-", f"kiln baselines: {counts}. See {self.folder / 'report.html'}")
            if outdated := sum(result["outdated"] for result in self.results):
                terminalreporter.write_line(f"--kiln-update would cover {outdated} of them better.")


class Baseline:
    """Asserts that pictures match those in baselines/MODULE/TEST, beside the test's file."""

    def __init__(self, item: pytest.Item, seen: Witness) -> None:
        self._item = item
        self._seen = seen
        item.stash[RESULTS] = list[dict[str, Any]]()
        self._used: set[str] = set()

    def __call__(self, pictures: Pictures, name: str = "", *, allow_empty: bool = False,
                 allow_warnings: bool | Sequence[str] = False, structure: bool = True,
                 **limits: Any) -> None:
        """Takes a Result, an array or a dict of arrays. The limits are those of `kiln.compare`."""
        __tracebackhide__ = True
        item, suffix = self._item, f"-{name}" if name else ""
        if name in self._used:
            pytest.fail("a test that checks several baselines must give each a name of its own")
        self._used.add(name)
        gate = Gate(item.nodeid + suffix, folder_of(item, suffix), item.config.getoption("kiln_update"),
                    limits, allow_empty, allow_warnings, structure)
        by_fixture = item.session.stash[SHARED]
        self._seen.structures[:0] = [each for name in fixtures_of(item) for each in by_fixture.get(name, [])]
        result = gate.judge(pictures, self._seen)
        self._seen.structures.clear()
        item.stash[RESULTS].append(result)
        if result["status"] == "failed":
            node = shlex.quote(item.config.cwd_relative_nodeid(item.nodeid))
            result["accept"] = f"pytest {node} --kiln-update"
            hint = [] if result["blocked"] else [f"To accept it: {result['accept']}"]
            raise AssertionError("\n".join(result["problems"] + hint))


@pytest.fixture
def kiln_baseline(request: pytest.FixtureRequest) -> Iterator[Baseline]:
    """`kiln_baseline(result)` asserts that it looks as it did when it was accepted with --kiln-update."""
    with witnessing() if witness.get(None) is None else contextlib.nullcontext(witness.get()) as seen:
        seen.warnings.clear()  # only its own count
        yield Baseline(request.node, seen)


@pytest.fixture
def kiln_client() -> Iterator[Client]:
    """A new session, on a daemon that stays warm for the whole run."""
    with connect(shared().endpoint) as client:
        yield client
