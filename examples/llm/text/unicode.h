// As much of Unicode as tokenizers need.
#pragma once

#include <string>
#include <string_view>

enum class Category { letter, mark, number, space, other };

Category category_of(char32_t character);
// Normalisation Form C.
std::u32string compose(std::u32string_view text);

// Ends the program if the text is not UTF-8.
std::u32string decode_utf8(std::string_view text);
void append_utf8(std::string &text, char32_t character);
std::string encode_utf8(std::u32string_view text);
