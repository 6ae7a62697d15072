#include "unicode.h"

#include "../fail.h"

#include <algorithm>
#include <map>

namespace
{

// A value holds from its start up to the next one's.
struct Run {
    char32_t start;
    int value;
};

struct Decomposition {
    char32_t whole, first, second; // `second` is 0 for a single character
};

#include "unicode_tables.inc"

// Hangul syllables are composed by arithmetic.
constexpr char32_t first_syllable = 0xac00, first_lead = 0x1100, first_vowel = 0x1161;
constexpr char32_t before_tails = 0x11a7, leads = 19, vowels = 21, tails = 28;

template <size_t Count> int look_up(const Run (&runs)[Count], char32_t character)
{
    auto before = [](char32_t wanted, Run run) { return wanted < run.start; };
    return std::upper_bound(runs, runs + Count, character, before)[-1].value;
}

int combining_class(char32_t character)
{
    return look_up(combining_classes, character);
}

template <size_t Count>
const Decomposition *look_up(const Decomposition (&table)[Count], char32_t character)
{
    auto before = [](Decomposition entry, char32_t wanted) { return entry.whole < wanted; };
    auto *found = std::lower_bound(table, table + Count, character, before);
    return found != table + Count && found->whole == character ? found : nullptr;
}

// Hangul syllables would only be composed again, so they stay whole.
void decompose(char32_t character, std::u32string &text)
{
    const Decomposition *parts = look_up(compositions, character);
    if (!parts && !(parts = look_up(exclusions, character))) {
        text += character;
        return;
    }
    decompose(parts->first, text);
    if (parts->second)
        decompose(parts->second, text);
}

// 0 if there is none.
char32_t composite_of(char32_t first, char32_t second)
{
    char32_t lead = first - first_lead, vowel = second - first_vowel;
    char32_t syllable = first - first_syllable, tail = second - before_tails;
    if (lead < leads && vowel < vowels)
        return first_syllable + (lead * vowels + vowel) * tails;
    if (syllable < leads * vowels * tails && syllable % tails == 0 && tail && tail < tails)
        return first + tail;

    static std::map<std::pair<char32_t, char32_t>, char32_t> wholes;
    if (wholes.empty())
        for (Decomposition entry : compositions)
            wholes[{entry.first, entry.second}] = entry.whole;
    auto found = wholes.find({first, second});
    return found == wholes.end() ? 0 : found->second;
}

} // namespace

Category category_of(char32_t character)
{
    return Category(look_up(categories, character));
}

std::u32string compose(std::u32string_view text)
{
    std::u32string parts, result;
    for (char32_t character : text)
        decompose(character, parts);
    for (auto marks = parts.begin(); marks != parts.end();) {
        marks = std::find_if(marks, parts.end(), combining_class);
        auto end = std::find_if_not(marks, parts.end(), combining_class);
        std::stable_sort(marks, end, [](char32_t left, char32_t right) {
            return combining_class(left) < combining_class(right);
        });
        marks = end;
    }

    size_t starter = result.npos;
    for (char32_t character : parts) {
        int rank = combining_class(character);
        bool reaches = starter != result.npos &&
                       (starter == result.size() - 1 || combining_class(result.back()) < rank);
        if (char32_t whole = reaches ? composite_of(result[starter], character) : 0) {
            result[starter] = whole;
            continue;
        }
        if (!rank)
            starter = result.size();
        result += character;
    }
    return result;
}

std::u32string decode_utf8(std::string_view text)
{
    std::u32string result;
    for (size_t at = 0; at < text.size();) {
        unsigned char lead = text[at];
        size_t size = 1 + (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
        std::string_view bytes = text.substr(at, size);
        char32_t character = size == 1 ? lead : lead & (0x7f >> size);
        for (char byte : bytes.substr(1))
            character = character << 6 | (byte & 0x3f);
        // Only the one right spelling survives the way back.
        std::string again;
        append_utf8(again, character);
        if (again != bytes || character > 0x10ffff || (character >= 0xd800 && character <= 0xdfff))
            fail("the text is not UTF-8");
        result += character;
        at += size;
    }
    return result;
}

void append_utf8(std::string &text, char32_t character)
{
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    text += char((more ? 0xff80 >> more : 0) | character >> 6 * more);
    while (more--)
        text += char(0x80 | (character >> 6 * more & 0x3f));
}

std::string encode_utf8(std::u32string_view text)
{
    std::string result;
    for (char32_t character : text)
        append_utf8(result, character);
    return result;
}
