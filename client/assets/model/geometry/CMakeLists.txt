# Geometry processing that knows no format: triangulation, posing, bounds and levels of detail.
kiln_model_folder(geometry
    deform.c extent.c face.c lod.c origin.c point_size.c posing.c rebase.c soup.c spacing.c transform.c
    duplicate_faces/appearance.c duplicate_faces/candidates.c duplicate_faces/find.c duplicate_faces/grid.c
    duplicate_faces/interior.c duplicate_faces/rebuild.c duplicate_faces/separate.c
    polygon/ears.c polygon/holes.c polygon/polygon.c polygon/touches.c polygon/tree.c)
target_link_libraries(kiln-model-geometry PUBLIC kiln-model-builder)
