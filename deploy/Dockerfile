# Build it from the repository's root, as compose.yaml does: docker build -f deploy/Dockerfile .
FROM python:3.11-slim

# curl is for the health check, and nano for editing the config file in its volume.
RUN apt-get update \
 && apt-get install -y --no-install-recommends curl nano \
 && rm -rf /var/lib/apt/lists/*

# A new volume takes its owner from the folder that it covers.
RUN useradd --uid 10001 --create-home privmem \
 && install -d -m 700 -o privmem -g privmem /etc/privmem /var/lib/privmem /var/backups/privmem /home/privmem/.cache

ARG EXTRAS=all
COPY . /src
RUN pip install --no-cache-dir "/src[$EXTRAS]"

ENV PRIVMEM_CONFIG=/etc/privmem/privmem.env \
    PRIVMEM_KEY_FILE=/etc/privmem/root.key \
    PRIVMEM_DATA_DIR=/var/lib/privmem \
    PRIVMEM_BACKUP_DIR=/var/backups/privmem
USER 10001

# `privmem serve` answers on the same port, so one check suits both.
HEALTHCHECK --start-period=5m CMD ["curl", "-fsS", "--noproxy", "*", "http://127.0.0.1:8484/healthz"]
ENTRYPOINT ["privmem"]
CMD ["run", "--health-port", "8484"]
