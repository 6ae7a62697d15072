"""Tiny Hugging Face folders, made from seeds with nothing but the standard library."""

import json
import math
import random
import struct
from collections import Counter
from itertools import pairwise

VOCABULARY = 520
# Lines for --logits: a batch, single tokens, several batches, and more positions than a warp has.
FEED_SIZES = [5, 1, 1, 17, 11, 1]
LOGIT_STRIDE = 13  # between those that are recorded
QUESTIONS = [" it's 1234 cafe\u0301s ", "And then?"]

FRAGMENTS = [
    *"aehilnstAT0127'.!-<",
    *[" "] * 8,
    *["\n", "\n", "\r", "\t", "\xa0", "\u3000", "\x85", "\x1f", "  ", "2024", "<think>"],
    *["'s", "'S", "'re", "'LL", "'d", "'\u017f", "the", " the", "\xe9", "\xb2", "\u0663", "\u4e2d"],
    *["\u0301", "\u0323", "\u0344", "\u212b", "\u0958", "\u093f", "\U0001f600", "\U0001d7d8"],
    *["\u1100", "\u1161", "\u11a8", "\uac00"],
]


def pick(generator, items):
    """Only random() is promised to give the same numbers in every version of Python."""
    return items[int(generator.random() * len(items))]


def random_text(seed, size):
    generator = random.Random(seed)
    return "".join(pick(generator, FRAGMENTS) for _ in range(size))


def texts():
    return [random_text(seed, 3000) for seed in (1, 2)] + ["", "a" * 3000, " " * 3000 + "a  "]


def feeds():
    generator = random.Random(3)
    return [[pick(generator, range(VOCABULARY)) for _ in range(size)] for size in FEED_SIZES]


def train_merges():
    """The merges cross the bounds of words, so that a wrong bound gives wrong tokens."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    letters = [chr(byte if byte in printable else 256 + others.index(byte)) for byte in range(256)]
    symbols = [letters[byte] for byte in random_text(0, 2000).replace("<think>", "").encode()]
    merges = []
    while len(merges) < 250:
        left, right = Counter(pairwise(symbols)).most_common(1)[0][0]
        merges.append([left, right])
        merged = []
        for symbol in symbols:
            if symbol == right and merged[-1:] == [left]:
                merged[-1] += symbol
            else:
                merged.append(symbol)
        symbols = merged
    return letters, merges


LETTERS, MERGES = train_merges()


def tokenizer(first_step, specials, composes=False, whole_words=False):
    words = dict.fromkeys([*LETTERS, *map("".join, MERGES), "And"])
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    last_step = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    last_step["use_regex"] = first_step["type"] == "Digits"
    return {
        "added_tokens": [
            {"id": len(words) + i, "content": name, "special": "|" in name, **flags}
            for i, name in enumerate(specials)
        ],
        "normalizer": {"type": "NFC"} if composes else None,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [first_step, last_step]},
        "decoder": last_step,
        "model": {
            "type": "BPE",
            "ignore_merges": whole_words,
            "vocab": {word: token for token, word in enumerate(words)},
            "merges": MERGES if composes else list(map(" ".join, MERGES)),
        },
    }


def split(letters=r"\p{L}+", digits=r"\p{N}", symbols=r"[^\s\p{L}\p{N}]+"):
    expression = (
        rf"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{{L}}\p{{N}}]?{letters}|{digits}| ?{symbols}"
        r"[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    )
    pattern = {"Regex": expression}
    return {"type": "Split", "pattern": pattern, "behavior": "Isolated", "invert": False}


def chatml(start="", content="m.content", ending=""):
    return (
        start + r"{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + " + content + " }}"
        r"{{ '<|im_end|>\n' }}{% endfor %}{{ '<|im_start|>assistant\n' }}" + ending
    )


CHATML_TOKENS = ["<|im_start|>", "<|im_end|>"]
THINKING_TOKENS = [*CHATML_TOKENS, "<think>", "</think>"]
LLAMA_TOKENS = ["<|begin_of_text|>", "<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>"]
OWN_SYSTEM = (
    r"{% if messages[0].role != 'system' %}"
    r"{{ '<|im_start|>system\nBe brief.<|im_end|>\n' }}{% endif %}"
)
UNLESS_THINKING = r"{% if not enable_thinking %}{{ '<think>\n\n</think>\n\n' }}"
LLAMA_TEMPLATE = (
    r"<|begin_of_text|>{{ '<|start_header_id|>system<|end_header_id|>\n\n' }}"
    r"{{ 'Cutting Knowledge Date: December 2023\nToday Date: 26 Jul 2024\n\n' }}"
    r"{{ messages[0].content | trim if messages[0].role == 'system' else '' }}<|eot_id|>"
    r"{% for m in messages if m.role != 'system' %}<|start_header_id|>{{ m.role }}"
    r"{{ '<|end_header_id|>\n\n' + m.content | trim }}<|eot_id|>{% endfor %}"
    r"{{ '<|start_header_id|>assistant<|end_header_id|>\n\n' }}"
)
QWEN = tokenizer(split(), THINKING_TOKENS, composes=True)
QWEN35 = {
    "tokenizer": tokenizer(
        split(r"[\p{L}\p{M}]+", symbols=r"[^\s\p{L}\p{M}\p{N}]+"), THINKING_TOKENS, composes=True
    ),
    "template": chatml(
        "", "m.content|trim", UNLESS_THINKING + r"{% else %}{{ '<think>\n' }}{% endif %}"
    ),
}

DENSE = {
    "vocab_size": VOCABULARY,
    "hidden_size": 72,
    "intermediate_size": 264,
    "num_hidden_layers": 2,
    "num_attention_heads": 3,
    "num_key_value_heads": 1,
    "rms_norm_eps": 0.01,
    "eos_token_id": VOCABULARY - 1,
}
HYBRID = DENSE | {
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 48,
    "layer_types": ["linear_attention", "full_attention"],
    "linear_conv_kernel_dim": 4,
    "linear_num_key_heads": 2,
    "linear_num_value_heads": 4,
    "linear_key_head_dim": 40,
    "linear_value_head_dim": 24,
    "rope_parameters": {
        "rope_type": "default",
        "rope_theta": 100.0,
        "partial_rotary_factor": 0.25,
        "mrope_section": [2, 2, 2],
    },
}
MOE = HYBRID | {
    "model_type": "qwen3_5_moe_text",
    "hidden_size": 128,
    "num_experts": 6,
    "num_experts_per_tok": 3,
    "moe_intermediate_size": 128,
    "shared_expert_intermediate_size": 40,
}
LLAMA3_ROPE = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 48,
}

MODELS = {
    "smollm": {
        "config": DENSE | {"model_type": "llama", "tie_word_embeddings": True},
        "tokenizer": tokenizer({"type": "Digits", "individual_digits": True}, CHATML_TOKENS),
        "template": chatml(OWN_SYSTEM),
    },
    "llama3": {
        "config": DENSE
        | {"model_type": "llama", "rope_theta": 500.0, "rope_scaling": LLAMA3_ROPE}
        | {"attention_bias": True, "mlp_bias": True},
        "tokenizer": tokenizer(split(digits=r"\p{N}{1,3}"), LLAMA_TOKENS, whole_words=True),
        "template": LLAMA_TEMPLATE,
        "dtype": "F32",
    },
    "qwen2": {
        "config": DENSE | {"model_type": "qwen2"},
        "tokenizer": QWEN,
        "template": chatml(OWN_SYSTEM),
        "dtype": "F16",
    },
    "qwen3": {
        "config": DENSE | {"model_type": "qwen3", "head_dim": 256},
        "tokenizer": QWEN,
        "template": chatml(ending=UNLESS_THINKING + "{% endif %}"),
    },
    "qwen3_5": {"config": HYBRID | {"model_type": "qwen3_5_text"}, **QWEN35},
    # As Qwen3.5-35B-A3B is published: nested settings, shards, and all experts in one tensor.
    "qwen3_5_moe": {"config": {"model_type": "qwen3_5_moe", "text_config": MOE}, **QWEN35},
    # As transformers saves it: tensors for each expert. Here warps take more than one turn.
    "qwen3_5_moe_text": {
        "config": MOE
        | {"num_experts": 3, "num_experts_per_tok": 2, "hidden_size": 640}
        | {"num_hidden_layers": 1, "layer_types": ["full_attention"]},
        **QWEN35,
    },
}


def linear(name, rows, columns, bias=False):
    return {f"{name}.weight": [rows, columns]} | ({f"{name}.bias": [rows]} if bias else {})


def mlp(name, size, hidden, bias=False):
    return (
        linear(f"{name}.gate_proj", size, hidden, bias)
        | linear(f"{name}.up_proj", size, hidden, bias)
        | linear(f"{name}.down_proj", hidden, size, bias)
    )


def attention(config):
    kind, hidden, bias = config["model_type"], config["hidden_size"], "attention_bias" in config
    size = config.get("head_dim", hidden // config["num_attention_heads"])
    queries, keys = config["num_attention_heads"] * size, config["num_key_value_heads"] * size
    shapes = linear("self_attn.o_proj", hidden, queries, bias)
    for letter, rows in {"q": queries * (1 + ("qwen3_5" in kind)), "k": keys, "v": keys}.items():
        shapes |= linear(f"self_attn.{letter}_proj", rows, hidden, bias or kind == "qwen2")
    if "qwen3" in kind:
        shapes |= {"self_attn.q_norm.weight": [size], "self_attn.k_norm.weight": [size]}
    return shapes


def delta_net(config):
    hidden, heads = config["hidden_size"], config["linear_num_value_heads"]
    values = heads * config["linear_value_head_dim"]
    channels = 2 * config["linear_num_key_heads"] * config["linear_key_head_dim"] + values
    shapes = linear("out_proj", hidden, values) | {"A_log": [heads], "dt_bias": [heads]}
    shapes["conv1d.weight"] = [channels, 1, config["linear_conv_kernel_dim"]]
    shapes["norm.weight"] = [config["linear_value_head_dim"]]
    for letters, rows in {"qkv": channels, "z": values, "b": heads, "a": heads}.items():
        shapes |= linear(f"in_proj_{letters}", rows, hidden)
    return {f"linear_attn.{name}": shape for name, shape in shapes.items()}


def experts(config, fused):
    hidden, count = config["hidden_size"], config["num_experts"]
    size = config["moe_intermediate_size"]
    shapes = linear("mlp.gate", count, hidden) | linear("mlp.shared_expert_gate", 1, hidden)
    shapes |= mlp("mlp.shared_expert", config["shared_expert_intermediate_size"], hidden)
    if fused:
        shapes["mlp.experts.gate_up_proj"] = [count, 2 * size, hidden]
        shapes["mlp.experts.down_proj"] = [count, hidden, size]
    else:
        for expert in range(count):
            shapes |= mlp(f"mlp.experts.{expert}", size, hidden)
    return shapes


def tensor_shapes(whole):
    nested, config = "text_config" in whole, whole.get("text_config", whole)
    hidden, prefix = config["hidden_size"], "model.language_model." if nested else "model."
    shapes = linear(prefix + "embed_tokens", VOCABULARY, hidden)
    shapes[prefix + "norm.weight"] = [hidden]
    for i in range(config["num_hidden_layers"]):
        is_linear = "layer_types" in config and config["layer_types"][i] == "linear_attention"
        layer = delta_net(config) if is_linear else attention(config)
        layer |= {"input_layernorm.weight": [hidden], "post_attention_layernorm.weight": [hidden]}
        if "num_experts" in config:
            layer |= experts(config, fused=nested)
        else:
            layer |= mlp("mlp", config["intermediate_size"], hidden, "mlp_bias" in config)
        shapes |= {f"{prefix}layers.{i}.{name}": shape for name, shape in layer.items()}
    if nested:
        shapes |= {"mtp.norm.weight": [hidden], "model.visual.merger.norm.weight": [3]}
    if "tie_word_embeddings" not in config:
        shapes |= linear("lm_head", VOCABULARY, hidden)
    return shapes


def tensor_bytes(name, shape, dtype):
    middle, spread = 0, 0.5 if len(shape) == 1 else math.sqrt(3 / shape[-1])
    if name.endswith("norm.weight"):
        middle = 0.8
    if name.endswith("A_log"):
        middle = -2.5  # so that the state lasts
    uniform = random.Random(name).random
    values = [middle + spread * (2 * uniform() - 1) for _ in range(math.prod(shape))]
    data = struct.pack(f"<{len(values)}{'e' if dtype == 'F16' else 'f'}", *values)
    return memoryview(data).cast("H")[1::2].tobytes() if dtype == "BF16" else data


def write_safetensors(path, shapes, dtype):
    header, data = {"__metadata__": {"format": "pt"}}, bytearray()
    for name, shape in shapes.items():
        start = len(data)
        data += tensor_bytes(name, shape, dtype)
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": [start, len(data)]}
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)


def write_folder(name, folder):
    model = MODELS[name]
    shapes, dtype = tensor_shapes(model["config"]), model.get("dtype", "BF16")
    files = {"config.json": model["config"], "tokenizer.json": model["tokenizer"]}
    folder.mkdir(parents=True, exist_ok=True)
    if "text_config" in model["config"]:
        places = {tensor: f"part-{i % 2}.safetensors" for i, tensor in enumerate(shapes)}
        files["model.safetensors.index.json"] = {"metadata": {}, "weight_map": places}
        (folder / "chat_template.jinja").write_text(model["template"])
    else:
        places = dict.fromkeys(shapes, "model.safetensors")
        files["tokenizer_config.json"] = {"chat_template": model["template"]}
    for shard in set(places.values()):
        own = {tensor: shape for tensor, shape in shapes.items() if places[tensor] == shard}
        write_safetensors(folder / shard, own, dtype)
    for file, contents in files.items():
        (folder / file).write_text(json.dumps(contents))
