FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY app app
COPY static static
COPY templates templates
RUN python -m venv /opt/chalktrace && /opt/chalktrace/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]"

FROM python:3.11-slim
# For exported pictures whose labels use a script that the bundled fonts lack.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fontconfig-config fonts-noto-core fonts-noto-color-emoji fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/chalktrace /opt/chalktrace
RUN useradd --system --uid 10001 chalktrace && install -d -o chalktrace /data
USER 10001
ENV PATH=/opt/chalktrace/bin:$PATH \
    CHALKTRACE_HOST=0.0.0.0 \
    CHALKTRACE_PORT=8000 \
    CHALKTRACE_DATABASE_URL=sqlite:////data/chalktrace.sqlite3
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:$CHALKTRACE_PORT/healthz', timeout=5)"
CMD ["chalktrace"]
