FROM python:3.13-slim
RUN --mount=target=/src pip install --no-cache-dir '/src[files]' && useradd --create-home odmiana
USER odmiana
WORKDIR /home/odmiana
ENTRYPOINT ["odmiana"]
EXPOSE 8000 9280
# A container's own loopback cannot be published, so choose the address outside: -p 127.0.0.1:8000:8000
CMD ["serve", "--host", "0.0.0.0", "--allow-missing"]
