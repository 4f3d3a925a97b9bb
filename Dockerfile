# Untested: no image has been built from this file.
FROM python:3.11-slim
COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt '/src[postgres]' \
    && rm -rf /src \
    && useradd --system starlite \
    && install -d -o starlite /data
USER starlite
ENV STARLITE_DATA=/data
VOLUME /data
EXPOSE 8000
CMD ["starlite", "serve", "--host", "0.0.0.0"]
