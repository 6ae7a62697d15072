// Byte-level byte-pair encoding, from tokenizer.json.
#pragma once

#include "splitter.h"

#include <unordered_map>

class Tokenizer
{
  public:
    explicit Tokenizer(const Json &json);

    // Appends the tokens of a text. The name of a special token in it is only text.
    void encode(std::string_view text, std::vector<int> &tokens) const;
    // A token's bytes, which may be part of a character. A special or unused token has none.
    std::string_view decode(int token) const;
    // The added token of this name, or -1.
    int find_added(std::string_view name) const;

  private:
    struct Added {
        std::string name;
        int token;
        bool special;
    };
    struct Merge {
        int rank, token;
    };

    void read_merges(const Json &list);
    void define(int token, std::string bytes);
    const Merge *find_merge(int left, int right) const;
    void encode_word(const std::string &word, std::vector<int> &tokens) const;
    void encode_plain(std::string_view text, std::vector<int> &tokens) const;

    Splitter splitter;
    bool composes = false;
    bool takes_whole_words = false; // without merging, where the vocabulary has them
    std::vector<Added> added;
    std::vector<std::string> bytes_of_token;
    std::unordered_map<std::string, int> token_of_bytes;
    std::unordered_map<uint64_t, Merge> merges;
};
