"""Settings: their defaults and ranges, whom they apply to, and what a bad one does."""
import pytest

from tonemap_reference import DEFAULTS, NUMBERS, OPERATORS
from wire import KilnError

CHOICES = {"tone.operator": list(OPERATORS), "geometry.path": ["auto", "gpu", "cpu"],
           "debug.view": ["none", "luminance", "overflow"]}


@pytest.fixture
def target(client):
    return client.target(4, 4)


def assert_refused(client, target, name, values):
    """Even a good setting in the same request is left as it was."""
    before = client.settings(target)
    companion = {"bloom.limit": 7} if name == "tone.key" else {"tone.key": 0.5}
    for value in values:
        with pytest.raises(KilnError) as refusal:
            client.set(target, **companion, **{name: value})
        assert refusal.value.code == "invalid" and name in refusal.value.message, (value, refusal.value)
    assert client.settings(target) == before


def test_defaults_are_those_of_the_specification(client, target):
    settings = client.settings(target)
    assert {name: settings[name] for name in DEFAULTS} == pytest.approx(DEFAULTS)


@pytest.mark.parametrize("name", NUMBERS)
def test_a_number_takes_its_whole_range_and_nothing_outside(client, target, name):
    _, least, most = NUMBERS[name]
    for value in (least, most, (least + most) / 2):
        for form in (value, str(value)):
            client.set(target, **{name: form})
            assert client.settings(target)[name] == pytest.approx(value)
    outside = [least - (abs(least) or 1) / 100, most * 1.01] + [0] * (least > 0)
    assert_refused(client, target, name, outside + [str(value) for value in outside])


@pytest.mark.parametrize("name", CHOICES)
def test_a_choice_takes_each_of_its_names_and_lists_them_when_given_another(client, target, name):
    for choice in CHOICES[name]:
        client.set(target, **{name: choice})
        assert client.settings(target)[name] == choice
    with pytest.raises(KilnError, match=".*".join(CHOICES[name])):
        client.set(target, **{name: "other"})


@pytest.mark.parametrize("on_daemon", [False, True])
def test_every_setting_refuses_nonsense_by_name_and_changes_nothing(client, target, on_daemon):
    target = 0 if on_daemon else target
    for name in client.settings(target):
        assert_refused(client, target, name,
                       ["", "banana", "nan", "inf", "1x", "0,5", -1e9, 1e39, None, [1], {"value": 1}])


def test_an_unknown_setting_is_refused_by_name(client, target):
    assert_refused(client, target, "tone.exposure", [1])
    assert_refused(client, 0, "tone.exposure", [1])


@pytest.mark.parametrize("name", ["smp", "device", "driver.threads"])
def test_a_target_refuses_the_settings_of_the_daemon(client, target, name):
    assert_refused(client, target, name, [1])


@pytest.mark.parametrize("name", ["device", "driver.threads"])
def test_a_running_daemon_refuses_what_it_reads_only_at_the_start(client, name):
    assert_refused(client, 0, name, [3])


def test_a_setting_on_one_target_leaves_the_others_alone(client, target):
    before = client.settings(target), client.settings()
    client.target(4, 4, tone_key=0.5, tone_operator="ward", aa_samples=4)
    assert (client.settings(target), client.settings()) == before


def test_settings_of_the_daemon_are_the_defaults_of_every_target(start_daemon):
    daemon = start_daemon("--set", "tone.key=0.25", "--set=tone.operator=drago")
    with daemon.connect() as client, daemon.connect() as operator:
        plain, own = client.target(4, 4), client.target(4, 4, tone_key=0.5)
        assert client.settings(plain)["tone.key"] == 0.25
        assert client.settings(own)["tone.operator"] == "drago"
        operator.set(tone_key=0.75)
        assert [client.settings(target)["tone.key"] for target in (plain, own)] == [0.75, 0.5]


def test_a_target_with_its_own_settings_never_follows_the_daemon(client, target, start_daemon):
    defaults = client.settings(target)
    daemon = start_daemon("--set=tone.operator=aces", "--set=aa.samples=4", "--set=geometry.path=gpu")
    with daemon.connect() as client, daemon.connect() as operator:
        own = client.change("target", None, width=4, height=4, flags=["own_settings"])
        before = client.render(own, background_color=(0.5, 0.5, 0.5)).color
        operator.set(debug_view="normals", output_gamma=2, overlay_stats=True, maxfps=1)
        assert client.settings(own) == defaults
        assert (client.render(own, background_color=(0.5, 0.5, 0.5)).color == before).all()
        client.set(own, tone_key=0.5)
        client.change("target", own, width=8, height=8, flags=["own_settings"])
        assert client.settings(own) == defaults | {"tone.key": 0.5}
