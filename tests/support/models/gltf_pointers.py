"""glTF animations that name their targets by KHR_animation_pointer."""
VISIBLE = "extensions/KHR_node_visibility/visible"
HIDDEN = {"KHR_node_visibility": {"visible": False}}


def point(g, *channels, **more):
    """A channel is a pointer, its values at 0 and 2 s or their accessor, and perhaps an interpolation."""
    g.json["extensionsRequired"] = g.json["extensionsUsed"] = ["KHR_animation_pointer", "KHR_node_visibility"]
    samplers = [{"input": g.accessor([0, 2]), "interpolation": [*how, "LINEAR"][0],
                 "output": values if isinstance(values, int) else g.accessor(values)}
                for _, values, *how in channels]
    targets = [{"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
               for pointer, *_ in channels]
    return g.add("animations", samplers=samplers, **more,
                 channels=[{"sampler": i, "target": target} for i, target in enumerate(targets)])


def switch(g, node, first, then):
    """A channel for a node's visibility."""
    return f"/nodes/{node}/{VISIBLE}", g.accessor([first, then], "u1"), "STEP"
