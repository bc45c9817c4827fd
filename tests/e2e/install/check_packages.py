"""The .deb and the Blender add-on's zip."""
import re
import zipfile

from checkout import ROOT, output_of
from installing import sources

GL_DRIVER = {"libegl-mesa0", "libgl1-mesa-dri"}
IN_BLENDER = """import bpy, os
bpy.ops.preferences.addon_install(filepath="{}")
bpy.ops.preferences.addon_enable(module="kiln_blender")
import kiln_blender
print("add-on %d.%d.%d" % kiln_blender.bl_info["version"])
cube = bpy.data.materials["Material"].node_tree.nodes["Principled BSDF"].inputs
cube["Base Color"].default_value = cube["Emission"].default_value = 1, 0, 0, 1
render = bpy.context.scene.render
render.engine, render.resolution_percentage, render.filepath = "KILN", 3, os.path.abspath("out.png")
bpy.ops.render.render(write_still=True)
"""


def test_the_deb_depends_on_every_library_that_it_names(packed, dist):
    """Those that are loaded at run time are named in a string too."""
    field = output_of("dpkg-deb", "--field", dist("*.deb"), "Depends")
    depends = {part.split()[0] for part in field.split(",")}
    binaries = b"".join(path.read_bytes() for path in (*packed.prefix.glob("bin/*"),
                                                       *packed.prefix.glob("lib/*.so")))
    named = {name.decode() for name in re.findall(rb"\blib(?!kiln)[\w+-]+\.so\.\w[\w.]*(?=\0)", binaries)}
    assert {"libzmq.so.5", "libphysfs.so.1"} <= named
    files = output_of("dpkg-query", "--listfiles", *depends)
    brought = {path.rpartition("/")[2] for path in files.splitlines()}
    assert named - brought <= {"libEGL_nvidia.so.0"}  # which `kiln doctor` only looks for
    assert GL_DRIVER | {"fontconfig", "fonts-dejavu-core", "python3-numpy"} <= depends


def test_the_debs_files_are_roots_and_readable_by_all(dist):
    lines = [line.split() for line in output_of("dpkg-deb", "--contents", dist("*.deb")).splitlines()]
    assert "./usr/share/systemd/user/kilnd.service" in [line[-1] for line in lines]
    assert "./usr/lib/ioquake3/renderer_kiln_x86_64.so" in [line[-1] for line in lines]
    assert {line[1] for line in lines} == {"root/root"}
    assert {line[0] for line in lines} <= {"drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--", "lrwxrwxrwx"}


def test_blender_installs_the_addon_and_renders_with_it_alone(packed, dist):
    version = packed.run(packed.kiln, "--version").split()[1]
    archive = dist(f"kiln_blender-{version}.zip")
    assert sources(ROOT / "client/blender/kiln_blender") <= set(zipfile.ZipFile(archive).namelist())
    shown = packed.run("blender", "-b", "--factory-startup", "-noaudio", "--python-exit-code", "1",
                       "--python-expr", IN_BLENDER.format(archive), HOME=packed.folder)
    assert f"add-on {version}" in shown
    packed.expect_square("out.png")
