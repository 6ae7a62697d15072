#!/usr/bin/env python3
"""Ask transformers for the right answers. Only this script needs torch.

reference.py                     writes recorded.json, for the folders of folders.py
reference.py LLM FOLDER          compares the program LLM with transformers, on a real model
reference.py LLM FOLDER --brief  compares only the logits of four tokens, for the stand-in
"""

import json
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import folders
import torch
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast


def round_to_int4(weights):
    groups = weights.reshape(-1, 32)
    scales = (groups.gather(1, groups.abs().argmax(1, keepdim=True)) / -8).half().float()
    return ((groups / scales).round().clamp(-8, 7) * scales).half().reshape(weights.shape)


def load(folder):
    model, report = AutoModelForCausalLM.from_pretrained(
        folder, dtype=torch.float32, output_loading_info=True
    )
    assert not any(report.values()), report
    for name, weights in model.named_parameters():
        if ".experts." in name:
            weights.copy_(round_to_int4(weights))
    return model, PreTrainedTokenizerFast.from_pretrained(folder)


def encode(tokenizer, text):
    return tokenizer.encode(text, add_special_tokens=False)


def render(tokenizer, *contents, system=None, thinks=False):
    messages = [] if system is None else [{"role": "system", "content": system}]
    for i, content in enumerate(contents):
        messages.append({"role": "assistant" if i % 2 else "user", "content": content})
    return tokenizer.apply_chat_template(
        messages, tokenize=False, add_generation_prompt=True, enable_thinking=thinks
    )


def logits_after_each(model, feeds):
    logits = model(torch.tensor([[token for feed in feeds for token in feed]])).logits[0]
    return logits[torch.tensor([len(feed) for feed in feeds]).cumsum(0) - 1]


def greedy(model, tokens, limit):
    made = model.generate(torch.tensor([tokens]), do_sample=False, max_new_tokens=limit)
    return made[0, len(tokens) :].tolist()


def spell(tokens):
    return " ".join(map(str, tokens))


def record(folder):
    model, tokenizer = load(folder)
    first, second = folders.QUESTIONS
    prompt = encode(tokenizer, render(tokenizer, first))
    answer = greedy(model, prompt, 3)
    follow_up = encode(tokenizer, render(tokenizer, first, "@", second).split("@")[1])
    thinks = "<think>" in tokenizer.chat_template
    logits = logits_after_each(model, folders.feeds())[:, :: folders.LOGIT_STRIDE]
    encoded = [spell(encode(tokenizer, text)) for text in folders.texts()]
    return {
        "logits": [spell(f"{logit:.5f}" for logit in row) for row in logits],
        "checksums of tokens": spell(zlib.crc32(tokens.encode()) for tokens in encoded),
        "chat": [
            spell(prompt),
            spell(answer),
            spell(answer[-1:] + follow_up),
            spell(greedy(model, prompt + answer + follow_up, 3)),
        ],
        "with options": spell(encode(tokenizer, render(tokenizer, "a", system="b", thinks=thinks))),
    }


def run(command, text, *options):
    done = subprocess.run(
        [*command, *options], input=text.encode(), capture_output=True, check=True
    )
    return done.stdout.decode(errors="replace"), done.stderr.decode()


def same_logits(command, model, feeds):
    lines = run(command, "\n".join(map(spell, feeds)), "--logits")[0].splitlines()
    actual = torch.tensor([list(map(float, line.split())) for line in lines])
    expected = logits_after_each(model, feeds)
    error = (actual - expected).abs().max()
    print(f"{actual.numel()} logits of up to {expected.abs().max():.1f}: within {error:.1e}")
    return error < 2e-3


def compare(program, folder, brief):
    command = [program, folder]
    model, tokenizer = load(folder)
    question = "Why is the sky blue?"
    if brief:
        tokens = encode(tokenizer, question)
        return same_logits(command, model, [tokens[:2], tokens[2:3], tokens[3:4]])

    text = "".join(folders.texts()) + Path(__file__).read_text()
    tokens = encode(tokenizer, text)
    same_tokens = run(command, text, "--tokenize")[0].strip() == spell(tokens)
    print(f"{len(tokens)} tokens of text: {'equal' if same_tokens else 'DIFFERENT'}")

    prompt = encode(tokenizer, render(tokenizer, question))
    answer = greedy(model, prompt, 24)
    log = run(command, question, "--temperature", "0", "--limit", "24", "--show-tokens")[1]
    same_chat = f"in: {spell(prompt)}\n" in log and f"out: {spell(answer)}\n" in log
    print(f"{len(prompt)} + {len(answer)} tokens of chat: {'equal' if same_chat else 'DIFFERENT'}")

    feeds = [prompt, *([token] for token in answer[:4])]
    return same_logits(command, model, feeds) and same_tokens and same_chat


def main():
    torch.set_grad_enabled(False)
    if len(sys.argv) > 1:
        if len(sys.argv) < 3 or sys.argv[3:] not in ([], ["--brief"]):
            return __doc__
        return not compare(*sys.argv[1:3], brief=len(sys.argv) == 4)
    recorded = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in folders.MODELS:
            folders.write_folder(name, Path(scratch, name))
            recorded[name] = record(Path(scratch, name))
    Path(__file__).with_name("recorded.json").write_text(json.dumps(recorded, indent=1) + "\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
