# The guard with your probe set. Build it in the folder that `altguard probes init` wrote.
ARG GUARD=altguard:0.1.0
FROM ${GUARD}
COPY --chown=65532:0 . /probes
