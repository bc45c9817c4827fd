"""The HDR pipeline in float64, from its specification alone: the measure of the shaders.

Short names are the specification's own. Images are (height, width, channels), with straight alpha.
"""
from types import SimpleNamespace

import numpy as np

HALF_MAX = 65504.0
LUMA = np.array([0.2126, 0.7152, 0.0722])

# Default, least, most.
NUMBERS = {
    "tone.exposure_ev": (0, -16, 16),
    "tone.nits_per_unit": (100, 1e-3, 1e5),
    "tone.key": (0.18, 0.01, 0.9),
    "tone.saturation": (1, 0, 2),
    "tone.white_ev": (5, 3, 32),
    "tone.display_nits": (100, 50, 1000),
    "tone.display_adapt_nits": (20, 1, 500),
    "tone.schlick.p": (0, 0, 1e6),
    "tone.tumblin.contrast": (100, 10, 1000),
    "tone.drago.bias": (0.85, 0.5, 1),
    "tone.pattanaik.locality": (0.5, 0, 1),
    "tone.icam.p": (0.7, 0.6, 0.85),
    "tone.pattanaik.radius": (0.125, 0, 1),
    "tone.icam.radius": (0.5, 0, 1),
    "tone.adapt.cone_light_ms": (80, 0, 1e6),
    "tone.adapt.rod_light_ms": (150, 0, 1e6),
    "tone.adapt.cone_dark_ms": (400, 0, 1e6),
    "tone.adapt.rod_dark_ms": (750, 0, 1e6),
    "bloom.radius": (0.125, 0, 1),
    "bloom.strength": (0.15, 0, 1),
    "bloom.limit": (32, 1, 1024),
    "output.gamma": (1, 0.25, 4),
}
DEFAULTS = {"tone.operator": "neutral", "tone.auto_exposure": False, "tone.adapt": False,
            **{name: row[0] for name, row in NUMBERS.items()}}


def ratio(top, bottom, otherwise=0.0):
    return np.where(bottom > 0, top / np.where(bottom > 0, bottom, 1), otherwise)


def luminance(colour):
    return (colour @ LUMA)[..., None]


def clean(image):
    """Colour and coverage."""
    values = np.where(image > 0, np.minimum(image, HALF_MAX), 0).astype(float)
    a = np.minimum(values[..., 3:], 1)
    a[a < 1 / 1024] = 0
    return np.where(a > 0, values[..., :3], 0), a


def srgb(linear):
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def encode(display, gamma=1):
    encoded = np.dstack([srgb(display[..., :3]) ** (1 / gamma), display[..., 3]])
    return np.floor(255 * encoded + 0.5).astype(np.uint8)


# ---- Reduction and adaptation ----

def log_terms(L0, a):
    """w ln L0, and w."""
    w = np.where(L0 >= 1e-6, a, 0)
    return w * np.log(np.maximum(L0, 1e-6)), w


def reduce(L0, a):
    logs, w = log_terms(L0, a)
    covered = L0[a > 0] if a.any() else np.zeros(1)
    return SimpleNamespace(log_average=np.exp(logs.sum() / w.sum()) if w.any() else 0.0, min=covered.min(),
                           max=covered.max(), mean=float(ratio((a * L0).sum(), a.sum())))


class Eye:
    """One target's adaptation."""

    def __init__(self):
        self.time = None  # None makes the next frame a reset
        self.Ac = self.Ar = self.A = self.M = self.Bc = self.Br = 0

    def update(self, s, stats, time, reset):
        adapts = s.tone_adapt or s.tone_operator == "pattanaik-time"
        reset = reset or not adapts or time is None or self.time is None or time < self.time
        dt = None if reset else time - self.time
        self.time = None if reset and stats.log_average == 0 else time
        if reset or stats.log_average > 0:
            self.approach(s, stats.log_average or 0.18, stats.max, dt)

    def approach(self, s, G, brightest, dt):
        def step(x, goal, tau):
            return goal if dt is None or tau == 0 else goal + (x - goal) * np.exp(-dt / tau)

        def follow(x, goal, q):
            cone_ms, rod_ms = ((s.tone_adapt_cone_light_ms, s.tone_adapt_rod_light_ms) if goal > x
                               else (s.tone_adapt_cone_dark_ms, s.tone_adapt_rod_dark_ms))
            return step(x, goal, ((1 - q) * cone_ms + q * rod_ms) / 1000)

        r = 0.04 / (0.04 + s.tone_nits_per_unit * G)
        b = 2e6 / (2e6 + s.tone_nits_per_unit * G)
        self.Ac, self.Ar, self.A = follow(self.Ac, G, 0), follow(self.Ar, G, 1), follow(self.A, G, r)
        self.M = follow(self.M, min(brightest, G * 2 ** s.tone_white_ev), r)
        self.Bc, self.Br = step(self.Bc, b, 110 * b), step(self.Br, r, 400 * r)

    @property
    def H(self):
        return max(self.M, 5 * self.A)


# ---- The pyramid ----

def down(image, factor, first, taps):
    """Texel i weighs those from factor * i + first on; outside reads 0."""
    for _ in range(2):
        size = -(-len(image) // factor)
        padded = np.pad(image, [(-first, 2 * factor), (0, 0), (0, 0)])
        image = sum(tap * padded[n::factor][:size] for n, tap in enumerate(taps)).swapaxes(0, 1) / sum(taps)
    return image


def up(image, factor, shape):
    for size in shape[:2]:
        at = np.clip((np.arange(size) + 0.5) / factor - 0.5, 0, len(image) - 1)
        share = (at % 1)[:, None, None]
        image = (1 - share) * image[np.floor(at).astype(int)] + share * image[np.ceil(at).astype(int)]
        image = image.swapaxes(0, 1)
    return image


def pyramid(image, radius):
    """Levels 2 to N."""
    levels = [down(image, 4, 0, (1, 1, 1, 1))]
    while len(levels) < 2 or 2 ** (len(levels) + 2) <= radius * min(image.shape[:2]):
        levels.append(down(levels[-1], 2, -1, (1, 3, 3, 1)))
    return levels


def wide(image, radius):
    *finer, V = pyramid(image, radius)
    for level in reversed(finer):
        V = up(V, 2, level.shape)
    return up(V, 4, image.shape)


def glow(image, radius):
    P2, *between, V = pyramid(image, radius)
    for level in reversed(between):
        V = up(V, 2, level.shape) + level
    return up(up(V, 2, P2.shape), 4, image.shape) / (len(between) + 1)


# ---- Operators: each takes a Scene, and gives D and W ----

class Scene:
    def __init__(self, s, eye, c0, a, G):
        self.s, self.eye, self.a, self.G = s, eye, a, G or 0.18
        self.L0 = luminance(c0)
        self.c = c0 * 2.0 ** s.tone_exposure_ev
        self.L = luminance(self.c)
        self.U, self.K, self.A, self.H = s.tone_nits_per_unit, s.tone_key, eye.A, eye.H
        self.Dm, self.Da = s.tone_display_nits, s.tone_display_adapt_nits

    def colour(self, Ld):
        return np.minimum(Ld, HALF_MAX) * ratio(self.c, self.L) ** self.s.tone_saturation * (self.L > 0)

    def surround(self, radius):
        n, m = np.dsplit(wide(np.dstack(log_terms(self.L0, self.a)), radius), 2)
        return (n - m * np.log(self.G)) / (m + 1e-6)

    def nearby(self, radius, reach):
        own = np.log(np.maximum(self.L0, 1e-6) / self.G)
        d = self.surround(radius) - own
        return np.exp(own + d / np.sqrt(1 + (d / reach) ** 2))


def curve(function, white):
    def operator(f):
        k = f.K / f.A if f.s.tone_auto_exposure else 1
        return function(k * f.c), white / k
    return operator


def mix(rows, colour):
    return colour @ np.transpose(rows)


def neutral(v):
    x = v.min(-1, keepdims=True)
    v = v - np.where(x < 0.08, x - 6.25 * x ** 2, 0.04)
    p = np.maximum(v.max(-1, keepdims=True), 0.76)
    t = 1 - 0.0576 / (p - 0.52)
    q = 1 / (0.15 * (p - t) + 1)
    return np.where(p > 0.76, t * (q * v / p + 1 - q), v)


def aces(v):
    x = mix([[0.59719, 0.35458, 0.04823], [0.07600, 0.90834, 0.01566], [0.02840, 0.13383, 0.83777]], v) / 0.6
    y = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081)
    return mix([[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]],
               y)


def agx(v):
    x = mix([[0.544812, 0.373797, 0.081381], [0.140419, 0.754108, 0.105397], [0.088817, 0.178860, 0.732315]],
            v)
    x = np.clip((np.log2(np.maximum(x, 1e-10)) + 12.47393) / 16.5, 0, 1)
    y = np.polyval([15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232], x)
    z = mix([[1.127101, -0.110607, -0.016494], [-0.141330, 1.157824, -0.016494],
             [-0.141330, -0.110607, 1.251936]], y)
    return mix([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
               np.maximum(z, 0) ** 2.2)


def ward(f):
    m = ((1.219 + f.Da ** 0.4) / (1.219 + (f.U * f.A) ** 0.4)) ** 2.5
    W = f.Dm / (m * f.U)
    return f.colour(f.L / W), W


def schlick(f):
    p = max(1, f.s.tone_schlick_p or f.K * (f.H / f.A - 1) / (1 - f.K))
    return f.colour(p * f.L / ((p - 1) * f.L + f.H)), f.H


def tumblin(f):
    def g(x):
        return np.clip(1.855 + 0.4 * np.log10(x + 2.3e-5), 0.3, 2.655)

    e = g(f.U * f.A) / g(f.Da)
    m = f.s.tone_tumblin_contrast ** ((e - 1) / 2) * f.Da / f.Dm
    return f.colour(m * (f.L / f.A) ** e), f.A * m ** (-1 / e)


def drago(f):
    bias = f.s.tone_drago_bias
    s = (bias + 0.15) ** 5 / f.A
    base = 2 + 8 * np.minimum(f.L / f.H, 1) ** -np.log2(bias)
    return f.colour(np.log1p(s * f.L) / (np.log10(1 + s * f.H) * np.log(base))), f.H


def reinhard(f):
    x, h = f.K * f.L / f.A, f.K * f.H / f.A
    return f.colour(x * (1 + x / h ** 2) / (1 + x)), f.H


def response(x, s, B):
    return B * x ** 0.73 / (x ** 0.73 + s ** 0.73)


def stimulus(y, s, B):
    return s * ratio(y, B - y, np.inf) ** (1 / 0.73)


def pattanaik_time(f, g=1.0):
    cones, rods, Bc, Br = f.U * f.eye.Ac, f.U * f.eye.Ar, f.eye.Bc, f.eye.Br
    k, j = 1 / (5 * cones + 1), 1 / (5e5 * rods + 1)
    sc = 12.9223 * cones / (k ** 4 * cones + 0.171 * (1 - k ** 4) ** 2 * cones ** (1 / 3))
    sr = 2.5874 * rods / (19000 * j ** 2 * rods + 0.2615 * (1 - j ** 2) ** 4 * rods ** (1 / 6))
    hi, lo = (response(n * cones, sc, Bc) + response(n * rods, sr, Br) for n in (5, 5 / 32))
    sd = 646.1058
    dhi, dlo = response(125, sd, 1), response(125 / 32, sd, 1)
    slope = min(1, (dhi - dlo) / (hi - lo))
    shift = dhi - slope * hi if hi > dhi else max(0, dlo - slope * lo)

    cone, rod = response(f.U * f.L / g, sc, Bc), response(f.U * f.L / g, sr, Br)
    q = ratio(rod, cone + rod, 1.0)
    Ld = stimulus(np.clip(slope * (cone + rod) + shift, 0, 0.99), sd, 1) / 125
    y = (dhi - shift) / slope
    return f.colour((1 - q) * Ld) + q * Ld, g * min(stimulus(y, sc, Bc), stimulus(y, sr, Br)) / f.U


def pattanaik(f):
    return pattanaik_time(f, f.nearby(f.s.tone_pattanaik_radius, np.log(5)) ** f.s.tone_pattanaik_locality)


def icam(f):
    def F(x):
        k = 1 / (5 * x + 1)
        return k ** 4 * x + 0.1 * (1 - k ** 4) ** 2 * (5 * x) ** (1 / 3)

    def T(b, y):
        t = (F(La * y) * b / y) ** f.s.tone_icam_p
        return t / (27.13 + t)

    La = 0.2 * f.U * f.A
    b = f.nearby(1 / 32, 0.806)
    m = f.K * T(b, np.exp(f.surround(f.s.tone_icam_radius))) / T(1, 1)
    e = (F(La * b) + 0.8) ** 0.25
    return f.colour(m * (f.L / (b * f.A)) ** e), b * f.A * m ** (-1 / e)


OPERATORS = {"linear": curve(lambda v: v, 1), "neutral": curve(neutral, 1.712), "aces": curve(aces, 3.867),
             "agx": curve(agx, 9.368), "ward": ward, "schlick": schlick, "tumblin": tumblin, "drago": drago,
             "reinhard": reinhard, "pattanaik-time": pattanaik_time, "pattanaik": pattanaik, "icam": icam}
LOCAL_OPERATORS = ("pattanaik", "icam")


# ---- The whole ----

def bloom(s, overflow, D, a):
    B = s.bloom_strength * glow(overflow, s.bloom_radius)
    x = (1 - a) * np.minimum(1, B.max(-1, keepdims=True))
    alpha = a + x
    return np.dstack([np.clip(D + ratio(B - x * D, alpha), 0, 1) * (alpha > 0), alpha])


class Reference:
    """A target: its settings, with underscores for dots, and its eye."""

    def __init__(self, **settings):
        self.s = SimpleNamespace(**{name.replace(".", "_"): value for name, value in DEFAULTS.items()})
        self.eye = Eye()
        self.set(**settings)

    def set(self, **settings):
        assert settings.keys() <= vars(self.s).keys()
        vars(self.s).update(settings)

    def map(self, image, time=None, reset=False):
        """The color, display and stats outputs."""
        a, stats, D, overflow = self.expose(image, time, reset)
        display = bloom(self.s, overflow, D, a)
        return SimpleNamespace(display=display, color=encode(display, self.s.output_gamma), stats=stats)

    def overflow(self, image):
        return self.expose(image, None, False)[-1]

    def expose(self, image, time, reset):
        s, eye = self.s, self.eye
        c0, a = clean(image)
        stats = reduce(luminance(c0), a)
        eye.update(s, stats, time, reset)
        vars(stats).update(adapted=eye.A, cone=eye.Ac, rod=eye.Ar, white=eye.H, cone_pigment=eye.Bc,
                           rod_pigment=eye.Br)
        scene = Scene(s, eye, c0, a, stats.log_average)
        D, W = OPERATORS[s.tone_operator](scene)
        overflow = np.maximum(scene.c / W - 1, 0)
        overflow *= a * np.minimum(1, ratio(s.bloom_limit, overflow.max(-1, keepdims=True)))
        return a, stats, np.clip(D, 0, 1), overflow
