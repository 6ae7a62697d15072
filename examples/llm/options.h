// The command line.
#pragma once

#include "sampler.h"

#include <string>

enum class Mode { chat, complete, tokenize, logits, speed };

struct Options {
    // Ends the program on --help, and on a mistake.
    Options(int count, char **arguments);

    std::string folder;
    Mode mode = Mode::chat;
    const char *system = nullptr;
    bool thinks = false, shows_tokens = false, random_weights = false;
    int context = 4096, limit = 0;
    Sampler sampler;
};
