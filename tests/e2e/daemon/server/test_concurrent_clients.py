"""Each client's frames are issued by a thread of its own, and the driver must survive that."""
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from scenes import plain_target
from shapes import quad, translate
from wire import entity

TEXTURES, ROUNDS = 40, 800


def draw_many_textures(client):
    mesh, target = client.mesh(**quad(9)), plain_target(client)
    materials = [client.material(shading="unlit",
                                 base_color_map=client.texture(np.full((4, 4, 4), shade, "u1")))
                 for shade in range(100, 100 + TEXTURES)]
    walls = [entity(client.model(mesh, material), translate(0, 0, i / 100 - 3))
             for i, material in enumerate(materials)]
    for turn in range(ROUNDS):
        nearest = 7 * turn % TEXTURES
        assert abs(int(client.render(target, walls[:nearest + 1]).color[16, 16, 0]) - 100 - nearest) <= 1


def upload(client):
    for _ in range(2 * ROUNDS):
        client.call("destroy", handle=client.texture(np.zeros((256, 256, 4), "u1")))


def test_some_clients_draw_while_others_upload(start_daemon):
    daemon = start_daemon()

    def run(work):
        with daemon.connect() as client:
            work(client)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(run, 3 * [draw_many_textures, upload]))
