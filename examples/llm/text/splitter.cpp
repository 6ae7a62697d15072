// tokenizer.json gives a regular expression. The few that are in use are matched by hand.
#include "splitter.h"

#include "unicode.h"

struct Splitter::Pattern {
    const char *expression;
    size_t most_digits;
    bool marks_are_letters;
};

namespace
{

#define PATTERN(letters, digits, symbols)                                                 \
    R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?)" letters "|" digits "| ?" symbols \
    R"([\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)"

constexpr Splitter::Pattern patterns[] = {
    {PATTERN(R"(\p{L}+)", R"(\p{N}{1,3})", R"([^\s\p{L}\p{N}]+)"), 3, false},       // Llama 3
    {PATTERN(R"(\p{L}+)", R"(\p{N})", R"([^\s\p{L}\p{N}]+)"), 1, false},            // Qwen
    {PATTERN(R"([\p{L}\p{M}]+)", R"(\p{N})", R"([^\s\p{L}\p{M}\p{N}]+)"), 1, true}, // Qwen3.5
};

bool is_line_break(char32_t character)
{
    return character == '\r' || character == '\n';
}

// Measures the first word of a text that is not empty.
struct Matcher {
    std::u32string_view text;
    bool marks_are_letters;

    Category kind_at(size_t at) const
    {
        Category category = category_of(text[at]);
        if (category == Category::mark)
            return marks_are_letters ? Category::letter : Category::other;
        return category;
    }

    bool is(size_t at, Category kind) const { return at < text.size() && kind_at(at) == kind; }

    size_t end_of_run(size_t at, Category kind, size_t limit = SIZE_MAX) const
    {
        while (at < limit && is(at, kind))
            at++;
        return at;
    }

    size_t contraction(bool any_case) const
    {
        constexpr char32_t long_s = 0x17f;
        std::u32string start(text.substr(0, 3));
        for (char32_t &character : start)
            if (any_case && (character == long_s || (character >= 'A' && character <= 'Z')))
                character = character == long_s ? 's' : character - 'A' + 'a';
        for (std::u32string_view each : {U"'s", U"'t", U"'re", U"'ve", U"'m", U"'ll", U"'d"})
            if (start.rfind(each, 0) == 0)
                return each.size();
        return 0;
    }

    // The last of several spaces goes with the word that follows.
    size_t spaces() const
    {
        size_t end = end_of_run(0, Category::space);
        return end > 1 && end < text.size() ? end - 1 : end;
    }

    size_t word_of_gpt2() const
    {
        if (size_t size = contraction(false))
            return size;
        size_t start = text[0] == ' ' && text.size() > 1;
        return is(start, Category::space) ? spaces() : end_of_run(start, kind_at(start));
    }

    size_t word(size_t most_digits) const
    {
        if (size_t size = contraction(true))
            return size;
        if (is(0, Category::number))
            return end_of_run(0, Category::number, most_digits);
        if (is(0, Category::letter) || (!is_line_break(text[0]) && is(1, Category::letter)))
            return end_of_run(1, Category::letter);
        if (size_t start = text[0] == ' '; is(start, Category::other)) {
            size_t end = end_of_run(start, Category::other);
            while (end < text.size() && is_line_break(text[end]))
                end++;
            return end;
        }
        size_t end = end_of_run(0, Category::space);
        while (end && !is_line_break(text[end - 1]))
            end--;
        return end ? end : spaces();
    }
};

const Splitter::Pattern *find_pattern(const Json &split)
{
    const Json &expression = split.require("pattern").require("Regex");
    if (split.require("behavior").text() != "Isolated" || split["invert"].flag())
        split.refuse("has a Split that does not isolate its matches");
    for (const auto &pattern : patterns)
        if (expression.text() == pattern.expression)
            return &pattern;
    expression.refuse("is not that of Llama 3, Qwen or Qwen3.5");
}

} // namespace

Splitter::Splitter(const Json &pre_tokenizer)
{
    std::vector<Json> steps = {pre_tokenizer};
    if (pre_tokenizer.require("type").text() == "Sequence")
        steps = pre_tokenizer.require("pretokenizers").elements();
    std::string types;
    for (const Json &step : steps)
        types += (types.empty() ? "" : " and ") + step.require("type").text();

    if (types == "Split and ByteLevel")
        pattern = find_pattern(steps[0]);
    else if (types == "Digits and ByteLevel" && steps[0]["individual_digits"].flag())
        lone_digits = true;
    else if (types != "ByteLevel")
        pre_tokenizer.refuse("is " + types + ", which is not supported");
    const Json &bytes = steps.back();
    bool splits_again = !bytes["use_regex"] || bytes["use_regex"].flag();
    if (bytes["add_prefix_space"].flag() || splits_again == bool(pattern))
        pre_tokenizer.refuse("has a ByteLevel whose settings are not supported");
}

std::vector<std::u32string_view> Splitter::split(std::u32string_view text) const
{
    std::vector<std::u32string_view> words;
    while (!text.empty()) {
        size_t size = lone_digits ? 0 : text.size();
        while (size < text.size() && category_of(text[size]) != Category::number)
            size++;
        Matcher matcher = {text.substr(0, size ? size : 1), pattern && pattern->marks_are_letters};
        text.remove_prefix(matcher.text.size());
        for (; !matcher.text.empty(); matcher.text.remove_prefix(words.back().size())) {
            size = pattern ? matcher.word(pattern->most_digits) : matcher.word_of_gpt2();
            words.push_back(matcher.text.substr(0, size));
        }
    }
    return words;
}
