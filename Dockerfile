FROM python:3.11-slim AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /src
# Dependencies first, so that a change to the source reuses their layer.
COPY requirements/runtime.txt requirements/
RUN python -m venv /opt/youden \
    && /opt/youden/bin/pip install --no-deps --only-binary :all: -r requirements/runtime.txt
COPY . .
RUN /opt/youden/bin/pip install --no-deps . && /opt/youden/bin/pip check
# Compile now, so that no request waits for it. A processor unlike this one compiles as it starts.
RUN MPLCONFIGDIR=/opt/youden/caches/matplotlib NUMBA_CACHE_DIR=/opt/youden/caches/numba \
    /opt/youden/bin/python -c "import matplotlib.font_manager, youden.stats.warm_up as w; w.warm_up()" \
    && chmod -R a+rX /opt/youden/caches

FROM python:3.11-slim
COPY --from=build /opt/youden /opt/youden
# matplotlib and numba use only caches that they can write, and /tmp is the one writable place.
ENV PATH=/opt/youden/bin:$PATH MPLCONFIGDIR=/tmp/matplotlib NUMBA_CACHE_DIR=/tmp/numba
# A number, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["sh", "-c", "cp -r /opt/youden/caches/* /tmp/; exec youden \"$@\"", "youden"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
