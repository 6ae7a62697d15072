#include "tokenizer.h"

#include "unicode.h"

#include <queue>

static constexpr int most_tokens = 1 << 22;

// The file spells a printable byte as itself, and the others as the characters from U+0100 on.
static std::string bytes_of_spelling(const std::string &spelling, const Json &place)
{
    static std::vector<int> byte_of;
    if (byte_of.empty()) {
        byte_of.assign(256, -1);
        for (int byte = 0; byte < 256; byte++)
            if ((byte > ' ' && byte <= '~') || (byte > 0xa0 && byte != 0xad))
                byte_of[byte] = byte;
            else
                byte_of.push_back(byte);
    }
    std::string bytes;
    for (char32_t character : decode_utf8(spelling)) {
        if (character >= byte_of.size() || byte_of[character] < 0)
            place.refuse("has a token that is not byte-level");
        bytes += char(byte_of[character]);
    }
    return bytes;
}

static uint64_t pair_of(int left, int right)
{
    return uint64_t(left) << 32 | uint32_t(right);
}

static const Json &byte_level_splitter(const Json &json)
{
    const Json &model = json.require("model");
    if (model.require("type").text() != "BPE" || model["byte_fallback"].flag())
        model.refuse("is not byte-level BPE");
    return json.require("pre_tokenizer");
}

Tokenizer::Tokenizer(const Json &json) : splitter(byte_level_splitter(json))
{
    if (const Json &normalizer = json["normalizer"]) {
        composes = normalizer.require("type").text() == "NFC";
        if (!composes)
            normalizer.refuse("is " + normalizer["type"].text() + ", and not NFC");
    }
    const Json &model = json["model"], &vocabulary = model.require("vocab");
    takes_whole_words = model["ignore_merges"].flag();
    for (const Json &entry : json["added_tokens"].elements()) {
        added.push_back({entry.require("content").text(),
                         int(entry.require("id").integer(0, most_tokens)),
                         entry["special"].flag()});
        if (added.back().name.empty() || entry["lstrip"].flag() || entry["rstrip"].flag() ||
            entry["single_word"].flag())
            entry.refuse("has a token that is empty, or depends on the text around it");
        define(added.back().token, added.back().special ? "" : added.back().name);
    }
    for (const Json &entry : vocabulary.members()) {
        int token = int(entry.integer(0, most_tokens));
        bool is_added = false;
        for (const Added &each : added)
            is_added |= each.token == token;
        if (!is_added) {
            define(token, bytes_of_spelling(entry.name, vocabulary));
            token_of_bytes[bytes_of_token[token]] = token;
        }
    }
    read_merges(model.require("merges"));
}

void Tokenizer::define(int token, std::string bytes)
{
    if (size_t(token) >= bytes_of_token.size())
        bytes_of_token.resize(token + 1);
    bytes_of_token[token] = std::move(bytes);
}

// A merge is ["a", "b"], or "a b" in older files.
void Tokenizer::read_merges(const Json &list)
{
    auto token_of = [&](const std::string &spelling) {
        auto found = token_of_bytes.find(bytes_of_spelling(spelling, list));
        if (found == token_of_bytes.end())
            list.refuse("needs the token '" + spelling + "', which the vocabulary lacks");
        return found->second;
    };
    int rank = 0;
    for (const Json &merge : list.elements()) {
        std::string left, right;
        if (merge.kind == Json::string && merge.text().find(' ') != std::string::npos) {
            left = merge.text().substr(0, merge.text().find(' '));
            right = merge.text().substr(left.size() + 1);
        } else if (merge.kind == Json::array && merge.elements().size() == 2) {
            left = merge.elements()[0].text();
            right = merge.elements()[1].text();
        } else {
            list.refuse("has an entry that is not a pair");
        }
        merges[pair_of(token_of(left), token_of(right))] = {rank++, token_of(left + right)};
    }
}

const Tokenizer::Merge *Tokenizer::find_merge(int left, int right) const
{
    auto found = merges.find(pair_of(left, right));
    return found == merges.end() ? nullptr : &found->second;
}

// Makes the merge of lowest rank, leftmost first, until there is none. As in transformers, a byte
// that the vocabulary lacks is left out.
void Tokenizer::encode_word(const std::string &word, std::vector<int> &tokens) const
{
    if (auto whole = token_of_bytes.find(word);
        takes_whole_words && whole != token_of_bytes.end()) {
        tokens.push_back(whole->second);
        return;
    }
    struct Symbol {
        int token, previous, next;
    };
    constexpr int none = -1;
    std::vector<Symbol> symbols;
    for (char byte : word)
        if (auto found = token_of_bytes.find({byte}); found != token_of_bytes.end())
            symbols.push_back({found->second, int(symbols.size()) - 1, int(symbols.size()) + 1});
    symbols.push_back({none, none, none});

    using Candidate = std::pair<int, int>; // a rank, and the symbol on the left
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
    auto merge_at = [&](int at) {
        bool live = at != none && symbols[at].token != none;
        return live ? find_merge(symbols[at].token, symbols[symbols[at].next].token) : nullptr;
    };
    auto consider = [&](int at) {
        if (const Merge *merge = merge_at(at))
            candidates.push({merge->rank, at});
    };
    for (size_t at = 0; at < symbols.size(); at++)
        consider(int(at));
    while (!candidates.empty()) {
        auto [rank, at] = candidates.top();
        candidates.pop();
        const Merge *merge = merge_at(at);
        if (!merge || merge->rank != rank)
            continue;
        Symbol &left = symbols[at], &right = symbols[left.next];
        left = {merge->token, left.previous, right.next};
        right.token = none;
        symbols[left.next].previous = at;
        consider(left.previous);
        consider(at);
    }
    for (Symbol symbol : symbols)
        if (symbol.token != none)
            tokens.push_back(symbol.token);
}

void Tokenizer::encode_plain(std::string_view text, std::vector<int> &tokens) const
{
    std::u32string characters = composes ? compose(decode_utf8(text)) : decode_utf8(text);
    for (std::u32string_view word : splitter.split(characters))
        encode_word(encode_utf8(word), tokens);
}

void Tokenizer::encode(std::string_view text, std::vector<int> &tokens) const
{
    for (size_t at = 0; at < text.size();) {
        const Added *longest = nullptr;
        for (const Added &each : added)
            if (!each.special && text.substr(at, each.name.size()) == each.name &&
                (!longest || each.name.size() > longest->name.size()))
                longest = &each;
        if (!longest) {
            at++;
            continue;
        }
        encode_plain(text.substr(0, at), tokens);
        tokens.push_back(longest->token);
        text.remove_prefix(at + longest->name.size());
        at = 0;
    }
    encode_plain(text, tokens);
}

std::string_view Tokenizer::decode(int token) const
{
    return size_t(token) < bytes_of_token.size() ? bytes_of_token[token] : std::string_view();
}

int Tokenizer::find_added(std::string_view name) const
{
    for (const Added &each : added)
        if (each.name == name)
            return each.token;
    return -1;
}
