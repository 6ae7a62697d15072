#include "config.h"

#include "json.h"

#include <cmath>

namespace
{

constexpr int most_tokens = 1 << 22, widest = 1 << 17, most_heads = 512, largest_head = 256;

struct Family {
    const char *model_type;
    bool input_bias, normalizes_heads;
    bool hybrid; // delta-net layers, gated attention, and norms that are centred on zero
    bool has_experts;
};

constexpr Family families[] = {
    {"llama", false, false, false, false},    {"qwen2", true, false, false, false},
    {"qwen3", false, true, false, false},     {"qwen3_5", false, true, true, false},
    {"qwen3_5_moe", false, true, true, true},
};

const Family &find_family(const Json &type)
{
    std::string known;
    for (const Family &family : families) {
        std::string name = family.model_type;
        if (type.text() == name || type.text() == name + "_text")
            return family;
        known += (known.empty() ? "" : ", ") + name;
    }
    type.refuse("is " + type.text() + ", and not one of " + known);
}

int read_size(const Json &json, const char *name, int most, int multiple = 1)
{
    const Json &member = json.require(name);
    int size = int(member.integer(1, most));
    if (size % multiple)
        member.refuse("should be a multiple of " + std::to_string(multiple));
    return size;
}

float read_positive(const Json &member)
{
    if (!(float(member.real()) > 0))
        member.refuse("should be above 0");
    return float(member.real());
}

// Llama 3 slows the frequencies that turn too seldom in the context that it was trained on.
void stretch_frequencies(const Json &rope, std::vector<float> &frequencies)
{
    float factor = read_positive(rope.require("factor"));
    float low = read_positive(rope.require("low_freq_factor"));
    float high = read_positive(rope.require("high_freq_factor"));
    float context = read_positive(rope.require("original_max_position_embeddings"));
    for (float &frequency : frequencies) {
        float turns = context * frequency / float(2 * M_PI);
        float kept = fminf(fmaxf((turns - low) / (high - low), 0), 1);
        frequency = (1 - kept) * frequency / factor + kept * frequency;
    }
}

// Older files have rope_scaling, and keep the other settings outside it.
std::vector<float> read_frequencies(const Json &json, const Family &family, int head_size)
{
    const Json &rope = json["rope_parameters"] ? json["rope_parameters"] : json["rope_scaling"];
    auto setting = [&](const char *name, float otherwise) {
        const Json &member = rope[name] ? rope[name] : json[name];
        return member ? read_positive(member) : otherwise;
    };
    float base = setting("rope_theta", 10000);
    float share = setting("partial_rotary_factor", family.hybrid ? 0.25f : 1);
    int rotated = share <= 1 ? int(head_size * share) : 0;
    if (!rotated || rotated % 2)
        json.refuse("has a partial_rotary_factor that does not select whole pairs");

    std::vector<float> frequencies;
    for (int i = 0; i < rotated; i += 2)
        frequencies.push_back(1 / powf(base, float(i) / rotated));
    const Json &type = rope["rope_type"] ? rope["rope_type"] : rope["type"];
    if (type && type.text() == "llama3")
        stretch_frequencies(rope, frequencies);
    else if (type && type.text() != "default")
        type.refuse("is " + type.text() + ", and not default or llama3");
    return frequencies;
}

std::vector<bool> read_layers(const Json &json, const Family &family)
{
    std::vector<bool> is_linear(read_size(json, "num_hidden_layers", 1024));
    const Json &types = json["layer_types"], &interval = json["full_attention_interval"];
    if (types && types.elements().size() != is_linear.size())
        types.refuse("should have an entry for each layer");
    for (size_t i = 0; i < is_linear.size(); i++) {
        if (!types) {
            is_linear[i] = family.hybrid && (i + 1) % (interval ? interval.integer(1, 1024) : 4);
            continue;
        }
        const std::string &type = types.elements()[i].text();
        is_linear[i] = family.hybrid && type == "linear_attention";
        if (!is_linear[i] && type != "full_attention")
            types.refuse("has " + type + ", which is not supported");
    }
    return is_linear;
}

void refuse_unsupported(const Json &json)
{
    if (json["quantization_config"])
        json["quantization_config"].refuse("is not supported; use the unquantised checkpoint");
    if (json["use_sliding_window"].flag())
        json["use_sliding_window"].refuse("is not supported");
    if (const Json &activation = json["hidden_act"]; activation && activation.text() != "silu")
        activation.refuse("is " + activation.text() + ", and not silu");
}

void add_stop_tokens(const Json &json, std::vector<int> &tokens)
{
    const Json &given = json["eos_token_id"];
    for (const Json &token : given.kind == Json::number ? std::vector{given} : given.elements())
        tokens.push_back(int(token.integer(0, most_tokens)));
}

} // namespace

Config::Config(const std::string &folder)
{
    // A model that also sees pictures nests the language model's settings.
    const Json whole = Json::read(folder + "/config.json");
    const Json &json = whole["text_config"] ? whole["text_config"] : whole;
    const Family &family = find_family(whole.require("model_type"));
    refuse_unsupported(whole);
    refuse_unsupported(json);

    vocabulary = read_size(json, "vocab_size", most_tokens);
    hidden_size = read_size(json, "hidden_size", widest, family.has_experts ? 128 : 8);
    mlp_size = read_size(
        json, family.has_experts ? "shared_expert_intermediate_size" : "intermediate_size", widest,
        8);
    epsilon = json["rms_norm_eps"] ? read_positive(json["rms_norm_eps"]) : 1e-6f;
    norm_offset = family.hybrid;
    tied = whole["tie_word_embeddings"].flag() || json["tie_word_embeddings"].flag();
    is_linear = read_layers(json, family);
    add_stop_tokens(json, stop_tokens);
    add_stop_tokens(Json::read_if_there(folder + "/generation_config.json"), stop_tokens);

    key_heads =
        read_size(json, json["num_key_value_heads"] ? "num_key_value_heads" : "num_attention_heads",
                  most_heads);
    heads = read_size(json, "num_attention_heads", most_heads, key_heads);
    head_size = json["head_dim"] || family.normalizes_heads
                    ? read_size(json, "head_dim", largest_head, 8)
                    : hidden_size / heads;
    if (!head_size || head_size % 8 || head_size > largest_head)
        json["num_attention_heads"].refuse("should leave each head a multiple of 8, up to 256");
    output_bias = !family.input_bias && json["attention_bias"].flag();
    input_bias = family.input_bias || output_bias;
    mlp_bias = json["mlp_bias"].flag();
    normalizes_heads = family.normalizes_heads;
    gated = family.hybrid;
    frequencies = read_frequencies(json, family, head_size);

    if (family.hybrid) {
        linear.key_heads = read_size(json, "linear_num_key_heads", most_heads);
        linear.key_size = read_size(json, "linear_key_head_dim", largest_head);
        linear.value_heads =
            read_size(json, "linear_num_value_heads", most_heads, linear.key_heads);
        linear.value_size = read_size(json, "linear_value_head_dim", largest_head, 8);
        linear.taps = read_size(json, "linear_conv_kernel_dim", 64);
    }
    if (family.has_experts) {
        experts = read_size(json, "num_experts", 1024);
        chosen_experts = read_size(json, "num_experts_per_tok", experts);
        expert_size = read_size(json, "moe_intermediate_size", widest, 128);
    }
}
