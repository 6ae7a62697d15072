// Cuts text into the words within which tokens are merged, as a pre_tokenizer does.
#pragma once

#include "../files/json.h"

class Splitter
{
  public:
    // Refuses any but those of GPT-2, SmolLM2, Llama 3, Qwen and Qwen3.5.
    explicit Splitter(const Json &pre_tokenizer);

    std::vector<std::u32string_view> split(std::u32string_view text) const;

    struct Pattern;

  private:
    bool lone_digits = false;
    const Pattern *pattern = nullptr; // or GPT-2's
};
