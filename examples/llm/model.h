// A model on the device, with the state of one conversation.
#pragma once

#include "files/config.h"
#include "loader.h"

class Model
{
  public:
    // With no checkpoint, the weights are random. It has room for `context` tokens.
    Model(const Config &config, const Checkpoint *checkpoint, int context);
    ~Model();

    int room() const { return context - position; }
    // Takes in at least one token. The logits for the next one last until the next call.
    const float *feed(const std::vector<int> &tokens);

  private:
    struct Layer {
        const float *mixer_norm, *mlp_norm;
        Matrix mixer_in, mixer_out; // around attention or the delta-net
        Attention attention;
        DeltaNet delta_net;
        Matrix gate_up, down, router;
        Experts experts;
    };

    // model_load.cpp
    void allocate_activations();
    const float *load_norm(Loader &loader, const std::string &module, int size);
    void load_attention(Loader &loader, const std::string &prefix, Layer &layer);
    void load_delta_net(Loader &loader, const std::string &prefix, Layer &layer);
    void load_mlp(Loader &loader, const std::string &prefix, Layer &layer);
    void load_experts(Loader &loader, const std::string &prefix, Layer &layer);

    // model_run.cpp
    void launch_layers(int count);
    void launch_logits(int token);
    void launch_decode();

    const Config config;
    const int context;
    int position = 0;
    DeviceMemory memory;

    Matrix embedding, unembedding;
    std::vector<Layer> layers;
    const float *final_norm;

    // The layers share these.
    Attention common_attention = {};
    Experts common_experts = {};
    Step *step;
    float *hidden, *normalized, *projected, *mixed, *scores = nullptr, *logits, *host_logits;
    uint16_t *halves = nullptr;

    cudaStream_t stream;
    cudaGraphExec_t decode = nullptr;
};
