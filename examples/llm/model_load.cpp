// Which tensors a model has, and where they go.
#include "model.h"
#include "progress.h"

#include <algorithm>
#include <cmath>

Model::Model(const Config &config, const Checkpoint *checkpoint, int context)
    : config(config), context(context), layers(config.is_linear.size())
{
    Loader loader(checkpoint, memory);
    size_t steps = layers.size() + 2;
    show_progress(0, steps, 0);
    embedding = loader.matrix({{"embed_tokens", config.vocabulary}}, config.hidden_size);
    allocate_activations();
    for (size_t i = 0; i < layers.size(); i++) {
        show_progress(i + 1, steps, memory.bytes());
        std::string prefix = "layers." + std::to_string(i) + ".";
        Layer &layer = layers[i];
        layer.mixer_norm = load_norm(loader, prefix + "input_layernorm", config.hidden_size);
        layer.mlp_norm = load_norm(loader, prefix + "post_attention_layernorm", config.hidden_size);
        if (config.is_linear[i])
            load_delta_net(loader, prefix + "linear_attn.", layer);
        else
            load_attention(loader, prefix + "self_attn.", layer);
        if (config.experts)
            load_experts(loader, prefix + "mlp.", layer);
        else
            load_mlp(loader, prefix + "mlp.", layer);
    }
    final_norm = load_norm(loader, "norm", config.hidden_size);
    unembedding = config.tied ? embedding
                              : loader.matrix({{"lm_head", config.vocabulary}}, config.hidden_size);

    int widest = config.hidden_size, widest_mixed = config.mlp_size;
    for (const Layer &layer : layers) {
        widest = std::max(widest, layer.mixer_in.rows);
        widest_mixed = std::max(widest_mixed, layer.mixer_out.columns);
    }
    projected = memory.zeros<float>(max_batch * widest);
    mixed = memory.zeros<float>(max_batch * widest_mixed);
    CHECK(cudaMallocHost(&host_logits, config.vocabulary * sizeof(float)));
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaDeviceSynchronize());
    show_progress(steps, steps, memory.bytes());
}

Model::~Model()
{
    if (decode)
        CHECK(cudaGraphExecDestroy(decode));
    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFreeHost(host_logits));
}

void Model::allocate_activations()
{
    step = memory.zeros<Step>(1);
    hidden = memory.zeros<float>(max_batch * config.hidden_size);
    normalized = memory.zeros<float>(max_batch * config.hidden_size);
    logits = memory.zeros<float>(config.vocabulary);

    std::vector<float2> rotations;
    for (int at = 0; at < context; at++)
        for (float frequency : config.frequencies)
            rotations.push_back({cosf(at * frequency), sinf(at * frequency)});
    size_t parts = max_batch * config.heads * attention_parts;
    Attention &attention = common_attention;
    attention.heads = config.heads;
    attention.key_heads = config.key_heads;
    attention.head_size = config.head_size;
    attention.rotary_size = 2 * int(config.frequencies.size());
    attention.gated = config.gated;
    attention.epsilon = config.epsilon;
    attention.rotations = memory.copy_of(rotations);
    attention.partial_sums = memory.zeros<float>(parts * config.head_size);
    attention.partial_softmax = memory.zeros<float2>(parts);

    if (!config.experts)
        return;
    size_t slots = max_batch * config.chosen_experts;
    halves = memory.zeros<uint16_t>(2 * max_batch * config.hidden_size);
    scores = memory.zeros<float>(max_batch * (config.experts + 1));
    Experts &experts = common_experts;
    experts.count = config.experts;
    experts.chosen = config.chosen_experts;
    experts.choices = memory.zeros<int>(slots);
    experts.middle = memory.zeros<uint16_t>(2 * slots * config.expert_size);
    experts.outputs = memory.zeros<float>(slots * config.hidden_size);
}

const float *Model::load_norm(Loader &loader, const std::string &module, int size)
{
    return loader.floats(module + ".weight", {size}, config.norm_offset);
}

void Model::load_attention(Loader &loader, const std::string &prefix, Layer &layer)
{
    int queries = config.heads * config.head_size, keys = config.key_heads * config.head_size;
    layer.mixer_in = loader.matrix({{prefix + "q_proj", config.gated ? 2 * queries : queries},
                                    {prefix + "k_proj", keys},
                                    {prefix + "v_proj", keys}},
                                   config.hidden_size, config.input_bias);
    layer.mixer_out =
        loader.matrix({{prefix + "o_proj", config.hidden_size}}, queries, config.output_bias);

    Attention &attention = layer.attention = common_attention;
    if (config.normalizes_heads) {
        attention.query_norm = load_norm(loader, prefix + "q_norm", config.head_size);
        attention.key_norm = load_norm(loader, prefix + "k_norm", config.head_size);
    }
    attention.keys = memory.allocate<float>(size_t(context) * keys);
    attention.values = memory.allocate<float>(size_t(context) * keys);
}

void Model::load_delta_net(Loader &loader, const std::string &prefix, Layer &layer)
{
    auto [key_heads, key_size, value_heads, value_size, taps] = config.linear;
    int values = value_heads * value_size, channels = 2 * key_heads * key_size + values;
    layer.mixer_in = loader.matrix({{prefix + "in_proj_qkv", channels},
                                    {prefix + "in_proj_z", values},
                                    {prefix + "in_proj_b", value_heads},
                                    {prefix + "in_proj_a", value_heads}},
                                   config.hidden_size);
    layer.mixer_out = loader.matrix({{prefix + "out_proj", config.hidden_size}}, values);

    DeltaNet &net = layer.delta_net;
    net.key_heads = key_heads;
    net.key_size = key_size;
    net.value_heads = value_heads;
    net.value_size = value_size;
    net.taps = taps;
    net.epsilon = config.epsilon;
    net.filters = loader.floats(prefix + "conv1d.weight", {channels, 1, taps});
    net.log_rates = loader.floats(prefix + "A_log", {value_heads});
    net.time_biases = loader.floats(prefix + "dt_bias", {value_heads});
    net.norm = loader.floats(prefix + "norm.weight", {value_size}); // not centred on zero
    net.history = memory.zeros<float>(size_t(taps) * channels);
    net.state = memory.zeros<float>(size_t(values) * key_size);
}

void Model::load_mlp(Loader &loader, const std::string &prefix, Layer &layer)
{
    int size = config.mlp_size;
    layer.gate_up = loader.matrix({{prefix + "gate_proj", size}, {prefix + "up_proj", size}},
                                  config.hidden_size, config.mlp_bias);
    layer.down = loader.matrix({{prefix + "down_proj", config.hidden_size}}, size, config.mlp_bias);
}

void Model::load_experts(Loader &loader, const std::string &prefix, Layer &layer)
{
    int count = config.experts, size = config.expert_size;
    load_mlp(loader, prefix + "shared_expert.", layer);
    layer.router = loader.matrix({{prefix + "gate", count}, {prefix + "shared_expert_gate", 1}},
                                 config.hidden_size);
    Experts &experts = layer.experts = common_experts;
    experts.gate_up = loader.experts(prefix + "experts.", count, "gate_up_proj",
                                     {{"gate_proj", size}, {"up_proj", size}}, config.hidden_size);
    experts.down = loader.experts(prefix + "experts.", count, "down_proj",
                                  {{"down_proj", config.hidden_size}}, size);
}
