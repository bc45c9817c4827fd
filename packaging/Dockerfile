# docker build -f packaging/Dockerfile -t kiln .
# docker run --rm -u "$(id -u)" -v "$PWD:/work" kiln render helmet.glb -o helmet.png
# To draw on a GPU, add `--gpus all` for NVIDIA's, or for any other
# `--device /dev/dri --group-add "$(stat -c %g /dev/dri/renderD128)"`.
FROM debian:12-slim AS build
COPY . /src
RUN /src/run package deb

FROM debian:12-slim
COPY --from=build /src/build/dist/*.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/kiln_*.deb \
    && rm -rf /tmp/kiln_*.deb /var/lib/apt/lists/*
# NVIDIA's runtime brings its EGL driver only if asked, and not always the vendor file that names it.
ENV NVIDIA_DRIVER_CAPABILITIES=graphics,utility
RUN echo '{"file_format_version": "1.0.0", "ICD": {"library_path": "libEGL_nvidia.so.0"}}' \
    >/usr/share/glvnd/egl_vendor.d/10_nvidia.json
# A user with no home would otherwise compile every shader for every command.
ENV MESA_SHADER_CACHE_DIR=/tmp/kiln-shaders
WORKDIR /work
ENTRYPOINT ["kiln"]
CMD ["--help"]
