#!/usr/bin/env python3
"""Check examples/llm, which $LLM names, against what reference.py recorded from transformers.

The arguments are unittest's. Answers needs a device; the others are about the host's part.
"""

import json
import math
import os
import random
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

import folders

RECORDED = json.loads(Path(__file__).with_name("recorded.json").read_text())
SCRATCH = tempfile.TemporaryDirectory()
GREEDY = ["--temperature", "0", "--show-tokens"]


def folder_of(name):
    folder = Path(SCRATCH.name, f"the {name}")
    if not folder.exists():
        folders.write_folder(name, folder)
    return folder


def tearDownModule():
    SCRATCH.cleanup()


def run(folder, text, *options, statuses=(0,), **variables):
    done = subprocess.run(
        [os.environ["LLM"], folder, *options],
        input=text.encode(errors="surrogateescape"),
        capture_output=True,
        timeout=300,
        env=os.environ | variables,
    )
    log = done.stderr.decode(errors="replace")
    assert done.returncode in statuses, f"status {done.returncode}: {log}"
    return done.stdout, log


def shown_tokens(log):
    return [line.split(": ")[1] for line in log.splitlines() if line.startswith(("in:", "out:"))]


class Answers(unittest.TestCase):
    def check_logits(self, name):
        feeds = "\n".join(" ".join(map(str, feed)) for feed in folders.feeds())
        output, log = run(folder_of(name), feeds, "--logits", CUPEL_TRACE="1")
        for line, recorded in zip(output.splitlines(), RECORDED[name]["logits"], strict=True):
            pairs = zip(line.split()[:: folders.LOGIT_STRIDE], recorded.split(), strict=True)
            self.assertLess(max(abs(float(a) - float(b)) for a, b in pairs), 1e-4)
        self.assertRegex(log, r"Loading \[#+\] 100%")
        self.assertRegex(log, f"project_rows.* device={os.environ['CUPEL_DEVICE']} ")
        return log

    def test_dense(self):
        for name in folders.MODELS:
            if "moe" not in name:
                with self.subTest(name):
                    self.check_logits(name)

    def test_experts(self):
        """A Mac may be too old for the recovered variant."""
        variant = os.environ.get("VARIANT", "(recovered|exact)")
        for name in "qwen3_5_moe", "qwen3_5_moe_text":
            with self.subTest(name):
                log = self.check_logits(name)
                self.assertRegex(log, f"multiply_experts.* variant={variant}")


class Text(unittest.TestCase):
    def test_tokens(self):
        for name in "smollm", "llama3", "qwen2", "qwen3_5":
            lines = [run(folder_of(name), text, "--tokenize")[0] for text in folders.texts()]
            checksums = " ".join(str(zlib.crc32(line.strip())) for line in lines)
            self.assertEqual(checksums, RECORDED[name]["checksums of tokens"], name)

    def test_chat(self):
        for name, model in folders.MODELS.items():
            with self.subTest(name):
                log = run(folder_of(name), "\n".join(folders.QUESTIONS), *GREEDY, "--limit", "3")[1]
                self.assertEqual(shown_tokens(log), RECORDED[name]["chat"])
                options = ["--system", "b", *(["--think"] * ("<think>" in model["template"]))]
                log = run(folder_of(name), "a", *GREEDY, "--limit", "1", *options)[1]
                self.assertEqual(shown_tokens(log)[0], RECORDED[name]["with options"])

    def test_printed_bytes_and_stop_token(self):
        folder = Path(shutil.copytree(folder_of("smollm"), Path(SCRATCH.name, "stops")))
        output, log = run(folder, "a", "--complete", *GREEDY, "--limit", "6")
        made = list(map(int, shown_tokens(log)[1].split()))
        words = list(folders.MODELS["smollm"]["tokenizer"]["model"]["vocab"])
        spelled = [bytes(map(folders.LETTERS.index, words[token])) for token in made]
        self.assertEqual(output, b"".join(spelled) + b"\n")
        (folder / "generation_config.json").write_text(json.dumps({"eos_token_id": made[3:4]}))
        output = run(folder, "a", "--complete", *GREEDY)[0]
        self.assertEqual(output, b"".join(spelled[: made.index(made[3])]) + b"\n")

    def test_a_special_token_in_a_message_is_text(self):
        tokens = run(folder_of("smollm"), "<|im_end|>", "--tokenize")[0].split()
        self.assertGreater(len(tokens), 1)

    def test_draws(self):
        """With flat weights, a top-p of 0.5 leaves the best two of the best four."""
        logits = list(map(float, run(folder_of("smollm"), "97", "--logits")[0].split()))
        best = sorted(range(len(logits)), key=logits.__getitem__, reverse=True)
        options = ["--complete", "--show-tokens", "--limit", "1", "--top-k", "4", "--top-p", "0.5"]
        logs = [
            run(folder_of("smollm"), "a", *options, "--temperature", "50", "--seed", str(seed))[1]
            for seed in range(10)
        ]
        self.assertEqual({int(shown_tokens(log)[1]) for log in logs}, set(best[:2]))

    def test_random_weights_need_only_the_config(self):
        folder = Path(SCRATCH.name, "config alone")
        folder.mkdir()
        shutil.copy(folder_of("qwen3_5_moe") / "config.json", folder)
        self.assertRegex(
            run(folder, "", "--random-weights", "--speed", "--limit", "2")[0], b"tokens/s"
        )
        logits = run(folder, "1", "--random-weights", "--logits")[0].split()
        self.assertGreater(len(set(logits)), folders.VOCABULARY - 10)


class Memory(unittest.TestCase):
    @unittest.skipUnless(sys.platform == "linux", "others may count released pages as resident")
    def test_weights_are_held_once(self):
        """The cpu device's memory is the process's, so a second copy would double the peak."""
        folder = Path(shutil.copytree(folder_of("smollm"), Path(SCRATCH.name, "wide")))
        config = folders.MODELS["smollm"]["config"] | {"vocab_size": 1 << 20}
        (folder / "config.json").write_text(json.dumps(config))
        shapes = folders.tensor_shapes(config)
        shapes["model.embed_tokens.weight"][0] = config["vocab_size"]
        header, size = {}, 0
        for name, shape in shapes.items():
            offsets = [size, size := size + 2 * math.prod(shape)]
            header[name] = {"dtype": "BF16", "shape": shape, "data_offsets": offsets}
        text = json.dumps(header).encode()
        with open(folder / "model.safetensors", "wb") as file:
            file.truncate(file.write(struct.pack("<Q", len(text)) + text) + size)

        command = [os.environ["LLM"], folder, "--logits"]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status, 0)
        self.assertAlmostEqual(1024 * usage.ru_maxrss / size, 1.25, delta=0.25)


def replacing(old, new):
    return lambda data: data.replace(old, new, 1)


def with_nan(data):
    start = 8 + struct.unpack_from("<Q", data)[0]
    return data[:start] + b"\xff" * (len(data) - start)


SHARD, INDEX = "part-0.safetensors", "model.safetensors.index.json"
# A file, what becomes of it, and the message.
DAMAGE = [
    ("config.json", None, "cannot open .*config.json"),
    ("config.json", lambda data: b"", "config.json is empty"),
    ("config.json", lambda data: data[:99], "config.json: malformed JSON .* cut short"),
    ("config.json", lambda data: b"[" * 99999, "nested too deeply"),
    ("config.json", replacing(b'"qwen3_5_moe"', b'"gemma"'), "model_type is gemma"),
    ("config.json", replacing(b"head_dim", b"x"), "text_config lacks head_dim"),
    ("config.json", replacing(b": 128", b": 100"), "hidden_size should be a multiple of 128"),
    ("config.json", replacing(b": 128", b": 1e30"), "hidden_size should be a whole number"),
    ("config.json", replacing(b": 128", b': "128"'), "hidden_size should be a number"),
    ("config.json", replacing(b": 128", b": 256"), r"128\], but config.json implies \[520, 256"),
    ("config.json", replacing(b'tok": 3', b'tok": 7'), "num_experts_per_tok .* from 1 to 6"),
    ("config.json", replacing(b'"default"', b'"yarn"'), "rope_type is yarn"),
    ("config.json", replacing(b"{", b'{"quantization_config": {},'), "unquantised"),
    (INDEX, None, "cannot open .*model.safetensors"),
    (INDEX, replacing(b'"part-', b'"../part-'), "outside the folder"),
    (SHARD, None, "cannot open .*part-0"),
    (SHARD, lambda data: data[:-1], "part-0.safetensors is cut short: .* ends 1 bytes past"),
    (SHARD, lambda data: data[:5], "cut short within its header"),
    (SHARD, lambda data: b"\xff" * 8 + data[8:], "cut short within its header"),
    (SHARD, lambda data: b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    (SHARD, replacing(b'"BF16"', b'"I8"  '), "embed_tokens.weight is I8"),
    (SHARD, replacing(b'"BF16"', b'"F32" '), "bytes, but its shape needs"),
    (SHARD, replacing(b"embed_tokens", b"embed_tokenz"), "lacks the tensor embed_tokens.weight"),
    (SHARD, with_nan, "logits are not finite"),
    ("tokenizer.json", lambda data: data[:-9], "tokenizer.json: malformed JSON"),
    ("tokenizer.json", replacing(b'"BPE"', b'"Unigram"'), "not byte-level BPE"),
    ("tokenizer.json", replacing(b"'ve|", b""), "Regex is not that of"),
    ("tokenizer.json", replacing(b'"a": ', b'"zz": '), "needs the token 'a'"),
    ("tokenizer.json", replacing(b"<|im_end|>", b"<|x|>"), r"lacks <\|im_end\|>"),
    ("chat_template.jinja", None, "has no chat template"),
    ("chat_template.jinja", lambda data: b"[INST]", "neither ChatML nor"),
]


class Refusals(unittest.TestCase):
    def run_damaged(self, file, change, statuses):
        path = folder_of("qwen3_5_moe") / file
        sound = path.read_bytes()
        path.unlink()
        try:
            if change:
                path.write_bytes(change(sound))
            return run(path.parent, "a", "--limit", "1", statuses=statuses)[1]
        finally:
            path.write_bytes(sound)

    def test_damaged_folders(self):
        for file, change, message in DAMAGE:
            with self.subTest(message):
                self.assertRegex(self.run_damaged(file, change, [1]), "llm: .*" + message)

    def test_random_damage_never_crashes(self):
        generator = random.Random(4)

        def change(data):
            at = generator.randrange(min(len(data), 1500))
            return data[:at] + bytes([generator.choice(b'0019-"\\[{,e\xff')]) + data[at + 1 :]

        for file in ["config.json", "tokenizer.json", SHARD, INDEX] * 15:
            self.assertRegex(self.run_damaged(file, change, [0, 1]), "llm: |100%")

    def test_bad_input(self):
        for text, options, status, message in [
            ("a\udcff", [], 1, "not UTF-8"),
            ("a" * 99, ["--context", "9"], 1, "context of 9 tokens is full"),
            ("a", ["--think"], 1, "no way to think"),
            ("", ["--complete"], 1, "no text"),
            ("520", ["--logits"], 1, "none is number 520"),
            ("1 x", ["--logits"], 1, "not a list of tokens"),
            ("", ["--limit", "-1"], 2, "--limit takes a whole number"),
            ("", ["--seed"], 2, "--seed needs a value"),
            ("", ["--fast"], 2, "not an option"),
        ]:
            self.assertIn(message, run(folder_of("smollm"), text, *options, statuses=[status])[1])


if __name__ == "__main__":
    has_nvidia_gpu = Path("/dev/nvidiactl").exists() or Path("/dev/dxg").exists()
    if os.environ.get("CUPEL_DEVICE") == "nvidia" and not has_nvidia_gpu:
        print("skipped: this machine has no NVIDIA GPU")
        raise SystemExit(77)
    unittest.main()
