// The forward pass. A prompt goes through in batches, and a single token as one graph.
#include "model.h"

#include <algorithm>
#include <cmath>

void Model::launch_layers(int count)
{
    Pass pass = {stream, step, count};
    int size = config.hidden_size;
    embed(pass, embedding, hidden);
    for (size_t i = 0; i < layers.size(); i++) {
        const Layer &layer = layers[i];
        normalize(pass, hidden, layer.mixer_norm, size, config.epsilon, normalized, nullptr);
        project(pass, layer.mixer_in, normalized, projected, Output::store);
        if (config.is_linear[i])
            run_delta_net(pass, layer.delta_net, projected, mixed);
        else
            attend(pass, layer.attention, projected, mixed);
        project(pass, layer.mixer_out, mixed, hidden, Output::add);

        normalize(pass, hidden, layer.mlp_norm, size, config.epsilon, normalized, halves);
        project(pass, layer.gate_up, normalized, mixed, Output::swiglu);
        if (config.experts) {
            project(pass, layer.down, mixed, projected, Output::store);
            project(pass, layer.router, normalized, scores, Output::store);
            mix_experts(pass, layer.experts, halves, scores, projected, hidden);
        } else {
            project(pass, layer.down, mixed, hidden, Output::add);
        }
    }
}

// For one token of the batch.
void Model::launch_logits(int token)
{
    Pass pass = {stream, step, 1};
    int size = config.hidden_size;
    normalize(pass, hidden + token * size, final_norm, size, config.epsilon, normalized, nullptr);
    project(pass, unembedding, normalized, logits, Output::store);
}

void Model::launch_decode()
{
    if (!decode) {
        cudaGraph_t graph;
        CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        launch_layers(1);
        launch_logits(0);
        CHECK(cudaStreamEndCapture(stream, &graph));
        CHECK(cudaGraphInstantiateWithFlags(&decode, graph, 0));
        CHECK(cudaGraphDestroy(graph));
    }
    CHECK(cudaGraphLaunch(decode, stream));
}

const float *Model::feed(const std::vector<int> &tokens)
{
    if (tokens.size() > size_t(room()))
        fail("the context of %d tokens is full; --context sets it", context);
    for (int token : tokens)
        if (token < 0 || token >= config.vocabulary)
            fail("the model has %d tokens, and none is number %d", config.vocabulary, token);

    for (size_t done = 0; done < tokens.size();) {
        int count = int(std::min<size_t>(tokens.size() - done, max_batch));
        Step next = {position, {}};
        std::copy_n(&tokens[done], count, next.tokens);
        CHECK(cudaMemcpyAsync(step, &next, sizeof next, cudaMemcpyHostToDevice, stream));
        position += count;
        done += count;
        if (count == 1) {
            launch_decode();
            continue;
        }
        launch_layers(count);
        if (done == tokens.size())
            launch_logits(count - 1);
    }
    CHECK(cudaMemcpyAsync(host_logits, logits, config.vocabulary * sizeof(float),
                          cudaMemcpyDeviceToHost, stream));
    CHECK(cudaStreamSynchronize(stream));

    int broken = 0;
    for (int token = 0; token < config.vocabulary; token++)
        broken += !std::isfinite(host_logits[token]);
    if (broken)
        fail("%d logits are not finite: the weights are damaged, or a number overflowed", broken);
    return host_logits;
}
