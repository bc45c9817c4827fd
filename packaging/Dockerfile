# docker build -f packaging/Dockerfile -t kiln .
# docker run --rm -u "$(id -u)" -v "$PWD:/work" kiln render helmet.glb -o helmet.png
FROM debian:12-slim AS build
COPY . /src
RUN /src/run package

FROM debian:12-slim
COPY --from=build /src/build/dist/*.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/kiln_*.deb \
    && rm -rf /tmp/kiln_*.deb /var/lib/apt/lists/*
# A user with no home would otherwise compile every shader for every command.
ENV MESA_SHADER_CACHE_DIR=/tmp/kiln-shaders
WORKDIR /work
ENTRYPOINT ["kiln"]
CMD ["--help"]
