# What the readers of FBX and Collada share. DCC is digital content creation: Maya, Blender and their kind.
target_sources(kiln-models PRIVATE arena.c bake.c curve.c materials.c submesh.c transform.c weld.c)
