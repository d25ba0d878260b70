"""python -m rules.reader.training CACHE

Downloads the public captions into CACHE, trains on one thread, and overwrites ../weights.
"""

import sys
import time
from pathlib import Path
from random import Random

import torch
from transformers import AutoTokenizer

from guard.reader.model import VOCABULARY, WEIGHTS
from guard.reader.pieces import Vocabulary
from rules.reader.training import network as net
from rules.reader.training import public
from rules.reader.training.examples import Examples
from rules.reader.training.grammar import HERE, is_held_out

SEED = 1
PEAK_RATE = 2e-4
# Sentences drawn at random, and the hardest sentences of a pool, for each round.
ROUNDS = ((30_000, 0, 0), (12_000, 5_000, 32_000), (12_000, 5_000, 32_000), (9_000, 3_000, 24_000))


def train(examples: Examples, vocabulary: Vocabulary, random: Random) -> net.Network:
    def draw(count: int) -> list[net.Row]:
        return [net.encode(examples.draw(), vocabulary) for _ in range(count)]

    network = net.Network()
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, PEAK_RATE, fused=True)
    steps = sum(fresh + hard for fresh, hard, _ in ROUNDS) / net.BATCH
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: max(0, min((step + 1) / 60, 1 - step / steps))
    )
    for fresh, hard, pool in ROUNDS:
        rows = draw(fresh) + net.hardest(network, draw(pool), hard, random)
        total = 0.0
        for step, batch in enumerate(net.batches(rows, random), 1):
            loss = network.losses(batch).mean()
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            schedule.step()
            total += loss.item()
            if step % 100 == 0:
                print(f"{time.process_time():5.0f} s of CPU, loss {total / 100:.3f}", flush=True)
                total = 0.0
    return network


def main(cache: Path, folder: Path) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    random = Random(SEED)
    ids = AutoTokenizer.from_pretrained(net.BASE).get_vocab()
    entries = sorted(ids, key=ids.get)
    captions = [text for text in public.captions(cache) if not is_held_out(text, 10)]
    network = train(Examples(captions, random), Vocabulary(entries), random)
    folder.mkdir(exist_ok=True)
    net.export(network, folder / WEIGHTS)
    (folder / VOCABULARY).write_text("\n".join(entries) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), HERE.parent / "weights")
