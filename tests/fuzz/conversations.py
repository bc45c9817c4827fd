"""Real conversations, which between them use every message and record, in the form of conversation.h."""
import struct
from collections import namedtuple
from unittest import mock

import numpy as np
import overlays
import wire
from rigs import about, animated
from scenes import SUN, paint, speckles
from shapes import grid, look_at, quad, translate
from wire import GROUP, HEADER, JOINT, LINE, SPRITE, WEIGHT, Connection, KilnError, entity, light, view

Line = namedtuple("Line", "type peer flags parts")
HURRIED, GPU = 1, 16
EYE = dict(camera=look_at((0.5, 1, 4)))


def pack(lines):
    return b"".join(bytes([*line[:3], len(line.parts)]) + b"".join(struct.pack("<I", len(p)) + p
                                                                   for p in line.parts)
                    for line in lines)


def unpack(data):
    while data:
        line, count, data = Line(*data[:3], []), data[3], data[4:]
        for _ in range(count):
            end = 4 + struct.unpack_from("<I", data)[0]
            line.parts.append(data[4:end])
            data = data[end:]
        yield line


def record(daemon, scene):
    """What its clients send. A message is hurried if the next one left before its reply came."""
    lines, links, send, receive = [], [], Connection.send, Connection.receive

    def sending(link, header, *parts):
        links.extend([link] * (link not in links))
        lines.append(Line(HEADER.unpack(header)[2], links.index(link), HURRIED, parts))
        send(link, header, *parts)

    def receiving(link):
        lines[-1] = lines[-1]._replace(flags=0)
        return receive(link)

    with mock.patch.multiple(Connection, send=sending,
                             receive=receiving), daemon.connect(stage="a") as client:
        scene(client, daemon)
    return lines


def square(client, **fields):
    return client.model(client.mesh(**quad()), client.material(**fields))


def lit(client, _):
    mesh, texture = client.mesh(**quad()), client.texture(speckles(4, 4))
    solid = client.model(mesh, client.material(base_color_map=texture, roughness=0.4))
    glass = client.model(mesh, paint(client, (0, 90, 255, 120), alpha_mode="blend"))
    things = [entity(solid, id=1), entity(glass, translate(0, 0, 1), id=2),
              entity(solid, translate(1, 0, -2))]
    lights = [light(direction=(-1, -2, -3), intensity=3, flags="shadows"),
              light("point", position=(0, 1, 2), intensity=2, range_m=5),
              light("spot", position=(0, 0, 3), intensity=9, flags="shadows")]
    target = client.target(40, 30, shadows_size=64)
    client.render(target, things, lights, "color depth ids stats", time=0, **EYE)
    client.mesh_resize(mesh, 5, 6)
    client.mesh_write(mesh, 4, 3, positions=[[2, 2, 0]], indices=[0, 1, 4])
    client.render(target, things, lights[:1], "hdr", time=1, shadow_plane=(0, 1, 0, 1),
                  shadow_plane_opacity=0.5, **EYE)


def posed(client, _):
    arrays = dict(bones0=np.tile([0, 1, 0, 0], (4, 1)), weights0=np.tile([0.5, 0.5, 0, 0], (4, 1)),
                  morph_positions=np.arange(24).reshape(2, 4, 3) / 50)
    moves = [dict(property="rotation", target=2, times=[0, 1], values=[about((0, 0, 1), a) for a in (0, 40)]),
             dict(property="weights", target=1, morph_count=2, times=[0, 2], values=[0, 1, 1, 0]),
             dict(property="visible", target=2, times=[0, 1], values=[1, 0]),
             *(dict(property="material", target=1, field=field, times=[0], values=[1, 2])
               for field in ("base_color[3]", "emissive_strength", "normal_map.scale", "normal_map.offset"))]
    gem = client.material(transmission=1, thickness=1, dispersion=1,
                          normal_map=client.texture(speckles(2, 2)))
    part = dict(mesh=client.mesh(**quad(), **arrays), material=gem, node=2, first_bone=1, first_morph=1)
    model = animated(client, [part], moves,
                     [(1, np.eye(4)), (2, np.eye(4))], nodes=[{}, dict(parent=1, flags=["hidden"])],
                     morphs=[{}, {}], clips=[dict(duration_s=2)])
    edits = JOINT.pack(JOINT(entity=1, node=2, mode="added")) + WEIGHT.pack(WEIGHT(morph=1, weight=0.5))
    client.render(client.target(24, 24),
                  [entity(model, clip=1, time_s=0.4, blend=0.1), entity(model, parent=1, joint=2)], [SUN],
                  more=edits, **EYE)


def flat(client, _):
    texture = client.texture(speckles(2, 2))
    things = [SPRITE.pack(SPRITE(size=(1, 1), texture=texture)), LINE.pack(LINE(end=(1, 1, 0), width_px=2)),
              overlays.quad(x=2, y=2, width=9, height=7, texture=texture, radius_px=2),
              overlays.text("Hi שלום", size_px=9, wrap_px=30)]
    client.render(client.target(40, 30), more=b"".join(things), **EYE)
    overlays.measure(client, "one\ntwo", size_px=12)
    refused(lambda: overlays.font(client, data=b"\0\1\0\0" + bytes(40)))


def shaded(client, _):
    shader = client.change("shader", None, params=[dict(name="glow", value=[1, 0, 0, 0])],
                           surface="void surface(inout Surface s) { s.emissive = vec3(glow); }")
    screen, target = client.change("target", None, width=8, height=8, flags=["sampled"]), client.target(16,
                                                                                                        16)
    model = square(client, shader=shader, base_color_map=screen,
                   pages=[dict(emissive=client.texture(speckles(1, 1)))])
    client.change("shader_set", shader, params=[dict(name="glow", value=[0.5, 0, 0, 0])])
    client.wait(client.submit_views([view(screen, "", background_color=(1, 0, 0)), view(target, **EYE)],
                                    [entity(model)]))


def surrounded(client, _):
    target = client.change("target", None, width=16, height=8, label="main")
    client.call("tune", target="main", settings={"tone.operator": "drago"})
    panorama = client.texture(np.ones((8, 16, 3)))
    client.render(target, image=panorama)
    client.render(target, environment=client.environment(panorama), background="environment")
    refused(lambda: client.change("window", target, title="mine"))
    refused(lambda: client.change("cursor", target, shape="hand"))
    refused(lambda: client.call("clipboard_set", text="mine"))
    refused(lambda: client.call("clipboard_get"))
    client.destroy(panorama, target)
    client.status()


def shared(client, daemon):
    client.render(client.target(8, 8), [entity(square(client), id=5)], [SUN], **EYE)
    with daemon.connect(stage="a", mode="latest", flags=["watch"]) as editor:
        editor.call("stage")
        editor.call("override", fields=["metallic"], metallic=1)
        editor.call("restore_override", override={"fields": ["metallic"], "session": 9}, owner="a", stamp="1")
        editor.call("override", session=9)
        target = editor.target(16, 16)
        frames = [editor.submit(target, outputs="pick", pick_at=(8, 8), highlight_session=1, highlight_id=5,
                                flags="stage_surroundings", **EYE) for _ in range(3)]
        editor.wait(frames[-1])
    client.sync()


def mapped(client, _):
    model = client.model(parts=[dict(mesh=client.mesh(**grid(2, 1))), dict(mesh=client.mesh(**quad(0.3)))])
    client.world(model, surfaces=np.uint32([(0, 0, 6), (0, 6, 6)]), cell_surfaces=np.uint32([0, 1]),
                 splits=struct.pack("<4f2i", 1, 0, 0, 0, -1, -2),
                 cells=np.uint32([(0, 1, 0, 1), (1, 1, 0, 0)]),
                 sights=np.uint32([(1, 2)]), fogs=np.float32([-1, -1, -1, 1, 1, 1, 0.5, 0.5, 0.5, 4, 0]),
                 portals=bytes(64) + struct.pack("<I", 1), probes=np.ones((2, 9), "f4"), grid_width=2,
                 grid_height=1,
                 grid_step=(1, 1, 1), sprites=SPRITE(size=(1, 1)).tobytes(),
                 sprite_stride=SPRITE.dtype.itemsize)
    pebble = square(client)
    group = client.group([entity(pebble, translate(n / 4 - 2, 1, 1)) for n in range(18)])
    client.render(client.target(32, 24), [entity(model)], [SUN], more=GROUP.pack(GROUP(id=group)), **EYE)


def composed(client, _):
    texture, material = client.texture(speckles(2, 2)), paint(client, (200, 0, 0, 200), alpha_mode="add")
    world = client.world(client.model(client.mesh(**quad(2))), portals=bytes(68),
                         cells=np.uint32([(0, 0, 0, 0)]))
    target = client.target(32, 24, blend_srgb=True)
    things = [wire.ENTITY.pack(entity(world)), wire.PORTAL_CHANGE.one(transform=translate(1, 0, 0)),
              wire.CLOSED_CELLS.one(first=1, count=1), wire.VISIBILITY_MASK.one(value=3),
              wire.ENTITY.pack(entity(square(client), flags="first_person")),
              wire.PART_CHANGE.one(material=material), wire.ENTITY_INPUTS.one(start_s=1),
              wire.vertices(**quad(9)), wire.TRIANGLES.one(material=material, count=3),
              wire.SPRITE_MATERIAL.one(material=material), SPRITE.one(size=(1, 1)),
              wire.VIEW.one(target=target, outputs="color depth", hide_mask=2, **EYE),
              wire.TRIANGLES_2D.one(texture=texture, clip=(1, 1, 5, 5)),
              wire.TRIANGLES_2D.one(material=material),
              wire.VIEW.one(target=target, outputs="color pick", viewport=(4, 4, 16, 8), show_mask=2,
                            background="transparent", **EYE)]
    client.draw(*things, wire.FLAGS.one(value="compile_only"))
    client.draw(*things)


def refused(request):
    try:
        request()
    except KilnError:
        return
    raise AssertionError("it was accepted")


SCENES = [lit, posed, flat, shaded, mapped, surrounded, shared, composed]
