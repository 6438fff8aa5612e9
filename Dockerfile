FROM debian:12-slim AS build
WORKDIR /source
COPY . .
ARG TENBIN_COMMIT=
RUN ./run package

FROM debian:12-slim
COPY --from=build /source/build/tenbin_*.deb /tmp/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends /tmp/tenbin_*.deb ca-certificates curl \
    && rm -rf /tmp/tenbin_*.deb /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin tenbin \
    && install -d -o tenbin -g tenbin /data
USER 10001:10001
# The server refuses to start until a keys file is mounted here.
ENV TENBIN_LISTEN=0.0.0.0:8080 TENBIN_DATA=/data TENBIN_KEYS=/run/secrets/tenbin_keys
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["tenbin"]
CMD ["serve"]
