FROM python:3.13-slim
RUN --mount=target=/src pip install --no-cache-dir /src && useradd --create-home odmiana
USER odmiana
WORKDIR /home/odmiana
ENTRYPOINT ["odmiana"]
CMD ["--help"]
