"""The report and the JUnit file of `kiln test`, with names that are hard to keep as text."""
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browser import Browser
from cli_programs import box, save_gltf, unlit
from gltf_edits import Gltf
from sample_suites import save_suite

HOSTILE = "-<script>alert(1)</script>\"><img src=x onerror=alert(2)> ']]> &amp; $(touch pwned) é"


@pytest.fixture
def failed_run(kiln):
    """One case passes, and then one has turned from red to blue, and one is broken."""
    for name in ("same", "changed"):
        save_gltf(f"{name}.gltf", box(), unlit(1, 0, 0))
    cases = ["same.gltf",
             {"name": HOSTILE, "file": "changed.gltf", "camera": {"name": "<script>alert(3)</script>"}}]
    save_suite(*cases, path="my suite.json")
    kiln("test 'my suite.json' --update --report out")
    save_gltf("changed.gltf", box(), unlit(0, 0, 1))
    save_suite(*cases, "<b>\x01gone.glb", path="my suite.json")
    kiln("test 'my suite.json' --report out/deep", 1)


def test_junit_has_every_case_and_its_problems(failed_run):
    suite = ElementTree.parse("out/deep/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert [case.get("name") for case in suite] == ["same.gltf", HOSTILE, "<b>%01gone.glb"]
    assert suite[0].find("failure") is None
    assert "strongly wrong" in suite[1].find("failure").get("message")
    assert "--update" in suite[1].find("failure").text


def test_the_report_works_alone_in_chromium(kiln, failed_run, tmp_path):
    page = Path(shutil.move("out/deep/report.html", "alone.html"))
    browser = Browser(tmp_path / "profile")
    try:
        browser.open(page)
        assert browser.texts(".name") == [HOSTILE, "<b>%01gone.glb", "same.gltf"]
        assert browser.texts("h1") == ["2 failed, 1 passed"] and len(browser.texts("script")) == 1
        assert browser.ask("[...document.images].map(image => image.naturalWidth)") == [48] * 3
        for across, strongest in ((0.95, 0), (0.05, 2)):
            browser.click("input", across)
            color = browser.middle_of("img.old")
            assert color[strongest] > 200 and color[2 - strongest] < 100
        assert min(browser.middle_of("img.heat_map")) > 150
        urls = [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]
        assert [url for url in urls if not url.startswith("data:")] == [page.absolute().as_uri()]
        assert not browser.seen("Runtime.exceptionThrown") and not browser.seen("Log.entryAdded")
        command = browser.texts("code")[0]
    finally:
        browser.close()
    subprocess.run(command, shell=True, check=True,
                   env={**os.environ, **kiln.variables, "PATH": f"{kiln.path.parent}:{os.environ['PATH']}"})
    assert not Path("pwned").exists() and not Path("kiln-report").exists()
    kiln("test 'my suite.json' --filter script")


def test_the_report_plays_a_clip_that_has_changed(kiln, tmp_path):
    def save(sizes):
        save_gltf("a.gltf", box(), unlit(1, 0, 0))
        file = Gltf(Path("a.gltf"))
        keys = {"input": file.add_floats([0, 1, 2], "SCALAR"), "interpolation": "STEP",
                "output": file.add_floats([[size] * 3 for size in sizes], "VEC3")}
        file.append("animations", {"samplers": [keys],
                                   "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]})
        file.save()

    save([1, 0, 0])
    save_suite("a.gltf")
    kiln("test suite.json --update")
    save([1, 1, 1])
    kiln("test suite.json", 1)
    browser = Browser(tmp_path / "profile")
    try:
        browser.open(Path("kiln-report/report.html"))
        browser.click("input", 0.95)
        for time_ms, red in ((100, True), (900, True), (1100, False), (1900, False), (2100, True)):
            browser.ask(f"document.getAnimations().map(play => (play.pause(), play.currentTime = {time_ms}))")
            assert (browser.middle_of("img.old")[0] > 200) == red
    finally:
        browser.close()
