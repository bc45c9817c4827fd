target_sources(kiln-models PRIVATE
    animation.c controller.c geometry.c library.c material.c read.c sampler.c scene.c skin.c texture.c transform.c)
