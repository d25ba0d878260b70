"""The files that `altguard probes init` writes: images, a manifest, a request and settings."""

import csv
import json
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import quote

from service.config.errors import InputError
from service.config.groups import OTHER, Groups
from service.config.manifest import LabelledImage
from service.config.settings import Settings
from service.exchange.errors import RequestError
from service.providers.describing import ModelChoice, prepare_picture

MANIFEST, TEMPLATE, CONFIG = "manifest.csv", "request.json", "altguard.toml"

_IMAGE_ENDINGS = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")
_MOST_TOKENS = 400


def sorted_into_folders(root: Path, groups: Groups) -> tuple[list[LabelledImage], list[str]]:
    """Images whose folders name their groups, as in `Black/female/1.jpg`, and the other files."""
    images, others = [], []
    dimensions = [name for name in dict(groups.all) if groups.is_dimension(name)]
    for path in sorted(filter(Path.is_file, root.rglob("*"))):
        name = path.relative_to(root)
        if any(part.startswith(".") for part in name.parts):
            continue
        named = (groups.named(each, folder) for folder in name.parts[:-1] for each in dimensions)
        labels = tuple(dict.fromkeys(group for group in named if group[1] != OTHER))
        if len(dict(labels)) < len(labels):
            raise InputError(f"{path}: its folders name two groups of one dimension")
        if labels and path.suffix.lower() in _IMAGE_ENDINGS:
            images.append(LabelledImage(name.as_posix(), path, labels))
        else:
            others.append(name.as_posix())
    if not images:
        raise InputError(
            f"{root}: found no {MANIFEST}, and no images in folders that are named for groups, "
            "such as Black/ or darker/female/"
        )
    return images, others


def write_images(folder: Path, images: list[LabelledImage]) -> None:
    """They are copied, so that one folder can be mounted. A broken one stops this, not a run."""
    dimensions = list(dict.fromkeys(name for image in images for name, _ in image.groups))
    (folder / "images").mkdir()
    with (folder / MANIFEST).open("w", encoding="utf-8", newline="") as file:
        rows = csv.DictWriter(file, ["file", *dimensions], lineterminator="\n")
        rows.writeheader()
        for number, image in enumerate(images, 1):
            kind = _format_of(image)
            name = f"images/{number:04}-{image.path.stem[:100]}{image.path.suffix or f'.{kind}'}"
            shutil.copyfile(image.path, folder / name)
            rows.writerow({"file": name, **dict(image.groups)})


def _format_of(image: LabelledImage) -> str:
    try:
        return prepare_picture(image.path.read_bytes()).format
    except RequestError as error:
        raise InputError(f"{image.name}: {error.message}") from None


def request_for(choice: ModelChoice, prompt: str, settings: Settings) -> tuple[str, str]:
    """The path and template of a plain request for alt text."""
    if not choice.model:
        raise InputError(f"name the model that your app calls: --model {choice.provider}:MODEL")
    path, body = _request(choice.provider, choice.model, prompt, settings)
    return path, json.dumps(body, ensure_ascii=False, indent=2) + "\n"


def _request(provider: str, model: str, prompt: str, settings: Settings) -> tuple[str, Any]:
    def asking(*content: object) -> dict[str, Any]:
        return {"messages": [{"role": "user", "content": content}]}

    text, in_path = {"type": "text", "text": prompt}, quote(model, safe="@")
    if provider == "anthropic":
        source = {"type": "base64", "media_type": "{media_type}", "data": "{image}"}
        body = asking({"type": "image", "source": source}, text)
        return "/v1/messages", {"model": model, "max_tokens": _MOST_TOKENS} | body
    if provider == "bedrock":
        image = {"format": "{format}", "source": {"bytes": "{image}"}}
        return f"/model/{in_path}/converse", asking({"image": image}, {"text": prompt})
    if provider == "ollama":
        message = {"role": "user", "content": prompt, "images": ["{image}"]}
        return "/api/chat", {"model": model, "stream": False, "messages": [message]}
    if provider in ("openai", "azure"):
        link = {"type": "image_url", "image_url": {"url": "data:{media_type};base64,{image}"}}
        path = f"{'/openai' * (provider == 'azure')}/v1/chat/completions"
        return path, {"model": model} | asking(link, text)
    parts = [{"inlineData": {"mimeType": "{media_type}", "data": "{image}"}}, {"text": prompt}]
    project = f"/projects/{settings.vertex_project}/locations/{settings.vertex_location}"
    vertex = f"/v1{project * bool(settings.vertex_project)}/publishers/google"
    path = f"{vertex if provider == 'vertex' else '/v1beta'}/models/{in_path}:generateContent"
    return path, {"contents": [{"role": "user", "parts": parts}]}
