# The server alone. From the top of the tree: docker build -f packaging/deploy/Dockerfile -t tickwarp-server:0.2.0 .
FROM debian:bookworm-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends make
WORKDIR /src
COPY scripts/deps scripts/
RUN scripts/deps install server
COPY . .
RUN make -j"$(nproc)" install-server PREFIX=/usr/local DESTDIR=/out CFLAGS=-O2

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends \
        libcurl4 libenet7 libinih1 libjansson4 liblua5.4-0 libsodium23 libstb0 libutf8proc2 \
        libwebsockets17 libxml2 libxxhash0 libzstd1 zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 -m 700 /var/lib/tickwarp
COPY --from=build /out/ /
# The key, saves and bans go to /var/lib/tickwarp, and settings come from /etc/tickwarp/server.ini.
ENV XDG_DATA_HOME=/var/lib XDG_CONFIG_HOME=/etc
USER 10001:10001
# Fails the build if a library is missing above.
RUN ["tickwarp-server", "--check", "foundry"]
EXPOSE 7777/udp
ENTRYPOINT ["tickwarp-server"]
