# Any image with Python 3.11 or newer, its venv module, a shell and CA certificates.
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
# pip lives in an environment of its own, which stays behind in this stage.
RUN python3 -m venv /opt/pip && python3 -m venv --without-pip /opt/altguard
# No extras: the local model and the audits stay out of the production image.
COPY deploy/requirements.lock /src/
RUN /opt/pip/bin/pip --python /opt/altguard install \
    --require-hashes --only-binary :all: --requirement /src/requirements.lock
COPY pyproject.toml README.md LICENSE /src/
COPY guard /src/guard
COPY service /src/service
COPY rules/neutrality /src/rules/neutrality
COPY rules/reader/weights /src/rules/reader/weights
RUN /opt/pip/bin/pip wheel --no-deps --wheel-dir /wheels /src \
    && /opt/pip/bin/pip --python /opt/altguard install --no-deps /wheels/*.whl \
    && /opt/pip/bin/pip --python /opt/altguard check

FROM ${BASE}
COPY --from=build /opt/altguard /opt/altguard
COPY deploy/healthcheck.py /opt/altguard/healthcheck.py
# Python's own images ship no bytecode, and a read-only root cannot cache any. Importing the
# server here writes it for the standard modules that a start needs.
RUN /opt/altguard/bin/python -c "import service.cli.main, service.http.server, service.ledger.database" \
    && install -d -o 65532 -g 0 -m 0770 /var/lib/altguard
# Listening beyond loopback needs ALTGUARD_TOKEN, or the container stops and says so.
ENV PATH=/opt/altguard/bin:$PATH ALTGUARD_HOST=0.0.0.0 ALTGUARD_DATA_DIR=/var/lib/altguard
# The only place that the guard writes to.
VOLUME /var/lib/altguard
USER 65532:65532
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=20s \
    CMD ["python", "-I", "/opt/altguard/healthcheck.py"]
ENTRYPOINT ["altguard"]
CMD ["serve"]
