"""Converts a SmolLM2 or SmolLM3 checkpoint to a Q4_0 GGUF file for llama.cpp, without PyTorch."""

# scripts/model/serve installs these packages, which the tests do not need.
# mypy: disable-error-code="import-not-found"

import argparse
import json
from pathlib import Path
from typing import Any, TypeAlias

import gguf
import numpy as np
import safetensors
from numpy.typing import NDArray

Weights: TypeAlias = NDArray[np.float32]

# llama.cpp's name for the way that each architecture splits text before it merges tokens.
PRE_TOKENISERS = {"llama": "smollm", "smollm3": "smaug-bpe"}


def add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokeniser(writer: gguf.GGUFWriter, config: dict[str, Any], file: Path) -> None:
    tokeniser = json.loads(file.read_text(encoding="utf-8"))
    added = {token["content"]: token["id"] for token in tokeniser["added_tokens"]}
    ids: dict[str, int] = tokeniser["model"]["vocab"] | added
    special = {token["content"] for token in tokeniser["added_tokens"] if token["special"]}
    tokens = sorted(ids, key=ids.__getitem__)
    kinds = dict.fromkeys(added, gguf.TokenType.USER_DEFINED)
    kinds |= dict.fromkeys(special, gguf.TokenType.CONTROL)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(PRE_TOKENISERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    merges = tokeniser["model"]["merges"]
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def widen(tensor: dict[str, Any]) -> Weights:
    """NumPy has no bfloat16, which is the upper half of a float32."""
    if tensor["dtype"] != "BF16":
        raise SystemExit(f"expected bfloat16 weights, not {tensor['dtype']}")
    halves = np.frombuffer(tensor["data"], dtype="<u2")
    return (halves.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])


def interleave(weights: Weights, heads: int) -> Weights:
    """The checkpoint rotates a head's two halves together, and llama.cpp neighbouring rows."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_weights(writer: gguf.GGUFWriter, config: dict[str, Any], file: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for source, tensor in sorted(safetensors.deserialize(file.read_bytes())):
        name = names.get_name(source, try_suffixes=[".weight"])
        if name is None:
            raise SystemExit(f"{source} is not a tensor that this script knows")
        weights = widen(tensor)
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
            continue
        if ".attn_q." in name:
            weights = interleave(weights, config["num_attention_heads"])
        if ".attn_k." in name:
            weights = interleave(weights, config["num_key_value_heads"])
        # The embedding is the output layer too, where four bits cost the most.
        kind = gguf.GGMLQuantizationType["Q8_0" if name == "token_embd.weight" else "Q4_0"]
        writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="the model's folder")
    parser.add_argument("output", type=Path, help="the file to write")
    arguments = parser.parse_args()

    config = json.loads((arguments.checkpoint / "config.json").read_text(encoding="utf-8"))
    writer = gguf.GGUFWriter(arguments.output, config["model_type"])
    add_shape(writer, config)
    add_tokeniser(writer, config, arguments.checkpoint / "tokenizer.json")
    for file in sorted(arguments.checkpoint.glob("*.safetensors")):
        add_weights(writer, config, file)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
