FROM python:3.11-slim

WORKDIR /source
COPY LICENSE README.md pyproject.toml requirements.txt ./
COPY scriptloom scriptloom
RUN pip install --no-cache-dir --constraint requirements.txt .

RUN useradd --create-home scriptloom && install -d -o scriptloom /models
USER scriptloom
WORKDIR /home/scriptloom
ENV SCRIPTLOOM_MODELS=/models
