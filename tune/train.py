"""Trains a LoRA on the files of `cartwise tune export`, and merges it into the base model's weights.

    python tune/train.py SHOP/tune

It writes SHOP/tune/merged, for `cartwise tune register`. Run it again after an interruption, and it resumes.
"""

import argparse
import hashlib
import json
import shutil
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from huggingface_hub import snapshot_download
from huggingface_hub.errors import GatedRepoError
from peft import LoraConfig
from peft.helpers import disable_input_dtype_casting
from tokenizers import Regex, pre_tokenizers
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedTokenizerBase
from trl import SFTConfig, SFTTrainer
from trl.trainer.sft_trainer import DataCollatorForLanguageModeling

# Ollama imports the base's own copies: those that transformers writes use keys that it does not read.
BASE_FILES = ["config.json", "generation_config.json", "tokenizer*", "special_tokens_map.json", "added_tokens.json"]
NOT_TRAINED_ON = -100
SHORT_TEXT_TOKENS = 100


class CompletionTrainer(SFTTrainer):
    """Scores the vocabulary only where a completion is. On a CPU, TRL scores it at every token, in float32."""

    def compute_loss(self, model: Any, inputs: dict[str, Any], *_: Any, **__: Any) -> torch.Tensor:
        labels = inputs["labels"][:, 1:]
        trained = labels != NOT_TRAINED_ON
        with self.accelerator.autocast(), disable_input_dtype_casting(model):
            states = model.get_decoder()(inputs["input_ids"], position_ids=inputs["position_ids"], use_cache=False)
            logits = model.get_output_embeddings()(states.last_hidden_state[:, :-1][trained])
        return torch.nn.functional.cross_entropy(logits.float(), labels[trained])


def read_examples(path: Path) -> list[tuple[str, str]]:
    examples = []
    for number, line in enumerate(path.read_bytes().splitlines(), start=1):
        if not line.strip():
            continue
        try:
            match json.loads(line):
                case {"prompt": str(prompt), "completion": str(completion)} if prompt and completion:
                    examples.append((prompt, completion))
                case _:
                    raise ValueError("it needs a `prompt` and a `completion`")
        except ValueError as error:
            sys.exit(f"{path}, line {number}: not an example: {error}")
    if not examples:
        sys.exit(f"{path}, line 1: the file is empty; run `cartwise tune export`")
    return examples


def download(repository: str, revision: str) -> Path:
    try:
        return Path(snapshot_download(repository, revision=revision, allow_patterns=[*BASE_FILES, "model.safetensors"]))
    except GatedRepoError:
        sys.exit(
            f"{repository} needs its licence accepted. Sign in at https://huggingface.co/{repository} and accept it, "
            "then set HF_TOKEN to a token from https://huggingface.co/settings/tokens and run this again."
        )


def load_tokenizer(base: Path) -> PreTrainedTokenizerBase:
    tokenizer: PreTrainedTokenizerBase = AutoTokenizer.from_pretrained(base)
    if not (base / "tokenizer.model").exists():
        # Ollama does not know SmolLM2's rules for splitting text. Its default ones cut at punctuation first.
        punctuation = pre_tokenizers.Split(Regex(r"[\p{P}$+<=>^~|]+"), "isolated")
        backend = tokenizer.backend_tokenizer
        backend.pre_tokenizer = pre_tokenizers.Sequence([punctuation, backend.pre_tokenizer])
    return tokenizer


def encode(tokenizer: PreTrainedTokenizerBase, prompt: str, completion: str) -> dict[str, list[int]]:
    # As Ollama does, this adds the start token that the tokenizer asks for, even to a prompt that has one.
    read, written = tokenizer.encode(prompt), tokenizer.encode(completion, add_special_tokens=False)
    return {"input_ids": read + written, "labels": [NOT_TRAINED_ON] * len(read) + written}


def settings(checkpoints: Path, steps: int) -> SFTConfig:
    gpu = torch.cuda.is_available()
    # Emulated bfloat16 is slower than float32, and Gemma overflows in float16.
    bf16 = torch.cuda.is_bf16_supported(including_emulation=False) if gpu else torch.cpu._is_avx512_bf16_supported()
    return SFTConfig(
        output_dir=str(checkpoints),
        use_cpu=not gpu,
        bf16=bf16,
        num_train_epochs=1,
        max_steps=steps,
        per_device_train_batch_size=8,
        learning_rate=5e-4,
        # The large gradients of the first steps, which teach the format, should not damp the rest.
        adam_beta2=0.95,
        warmup_steps=0.05,
        activation_checkpointing=False,
        max_length=None,
        logging_steps=10,
        save_steps=20,
        save_total_limit=1,
        dataloader_pin_memory=gpu,
        report_to="none",
    )


def last_checkpoint(checkpoints: Path) -> str | None:
    # The state is written last, so a checkpoint without one was cut off.
    states = sorted(checkpoints.glob("checkpoint-*/trainer_state.json"), key=lambda state: state.stat().st_mtime)
    return str(states[-1].parent) if states else None


def train(folder: Path, steps: int) -> None:
    data = folder / "train.jsonl"
    examples, source = read_examples(data), (folder / "base.json").read_bytes()
    base = download(json.loads(source)["repository"], json.loads(source)["revision"])
    # A checkpoint belongs to its data, base and recipe: any other starts afresh.
    recipe = hashlib.sha256(data.read_bytes() + source + Path(__file__).read_bytes() + str(steps).encode())
    checkpoints = folder / "checkpoints" / recipe.hexdigest()[:12]
    checkpoints.mkdir(parents=True, exist_ok=True)

    config, tokenizer = settings(checkpoints, steps), load_tokenizer(base)
    dtype = torch.bfloat16 if config.bf16 else torch.float32
    rows = [encode(tokenizer, *example) for example in examples]
    # On short texts plain attention is several times faster. On long ones it takes gigabytes.
    attention = "eager" if statistics.mean(len(row["input_ids"]) for row in rows) < SHORT_TEXT_TOKENS else "sdpa"
    trainer = CompletionTrainer(
        model=AutoModelForCausalLM.from_pretrained(base, dtype=dtype, attn_implementation=attention),
        args=config,
        train_dataset=Dataset.from_list(rows),
        # A batch is one row without padding. Batches of like length would also be of like tool, and learn badly.
        data_collator=DataCollatorForLanguageModeling(pad_token_id=0, padding_free=True),
        processing_class=tokenizer,
        peft_config=LoraConfig(r=16, lora_alpha=32, target_modules="all-linear", task_type="CAUSAL_LM"),
    )
    trainer.train(resume_from_checkpoint=last_checkpoint(checkpoints))

    unfinished, merged = checkpoints / "merged", folder / "merged"
    trainer.model.float().merge_and_unload().to(torch.bfloat16).save_pretrained(unfinished)
    for pattern in BASE_FILES:
        for file in base.glob(pattern):
            shutil.copyfile(file, unfinished / file.name)
    shutil.rmtree(merged, ignore_errors=True)
    unfinished.rename(merged)
    shutil.rmtree(checkpoints.parent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="the shop's tune folder")
    parser.add_argument("--steps", type=int, default=-1, help="stop after this many batches, not after one pass")
    arguments, started = parser.parse_args(), time.monotonic()
    try:
        train(arguments.folder, arguments.steps)
    except FileNotFoundError as error:
        sys.exit(f"{error}; run `cartwise tune export` first")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to resume.")
    print(f"Trained in {time.monotonic() - started:.0f} s, using {time.process_time():.0f} s of processor time.")


if __name__ == "__main__":
    main()
