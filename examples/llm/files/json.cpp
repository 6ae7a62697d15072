#include "json.h"

#include "../fail.h"
#include "../text/unicode.h"
#include "mapped_file.h"

#include <cmath>

class JsonParser
{
  public:
    JsonParser(std::string_view text, const std::string &name)
        : text(text), file(std::make_shared<const std::string>(name))
    {
    }

    Json parse_document()
    {
        Json document = parse_value("the document", 0);
        skip_space();
        if (at != text.size())
            stop("text after the end");
        return document;
    }

  private:
    static constexpr int deepest = 64;
    std::string_view text;
    std::shared_ptr<const std::string> file;
    size_t at = 0;

    [[noreturn]] void stop(const char *found) const
    {
        fail("%s: malformed JSON at byte %zu: %s", file->c_str(), at,
             at < text.size() ? found : "it is cut short");
    }

    void skip_space()
    {
        while (at < text.size() &&
               (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t'))
            at++;
    }

    bool take(std::string_view word)
    {
        skip_space();
        bool there = text.substr(at, word.size()) == word;
        at += there ? word.size() : 0;
        return there;
    }

    char next()
    {
        if (at == text.size())
            stop("the end");
        return text[at++];
    }

    char32_t parse_hexadecimal()
    {
        char32_t unit = 0;
        for (int i = 0; i < 4; i++) {
            size_t digit = std::string_view("0123456789abcdefABCDEF").find(next());
            if (digit == std::string_view::npos)
                stop("a bad \\u escape");
            unit = 16 * unit + (digit < 16 ? digit : digit - 6);
        }
        return unit;
    }

    char32_t parse_escape()
    {
        char letter = next();
        if (size_t which = std::string_view("\"\\/bfnrt").find(letter); which < 8)
            return "\"\\/\b\f\n\r\t"[which];
        if (letter != 'u')
            stop("an unknown escape");
        char32_t high = parse_hexadecimal();
        if (high < 0xd800 || high > 0xdfff)
            return high;
        char32_t low = high < 0xdc00 && next() == '\\' && next() == 'u' ? parse_hexadecimal() : 0;
        if (low < 0xdc00 || low > 0xdfff)
            stop("half a surrogate pair");
        return 0x10000 + (high - 0xd800) * 0x400 + (low - 0xdc00);
    }

    // After its opening quote.
    std::string parse_string()
    {
        std::string result;
        for (char byte; (byte = next()) != '"';)
            if (byte == '\\')
                append_utf8(result, parse_escape());
            else
                result += byte;
        return result;
    }

    double parse_number()
    {
        size_t end = text.find_first_not_of("+-.0123456789Ee", at);
        std::string digits(text.substr(at, end - at));
        char *rest;
        double number = strtod(digits.c_str(), &rest);
        if (digits.empty() || *rest || !std::isfinite(number))
            stop("no value");
        at += digits.size();
        return number;
    }

    void parse_children(Json &parent, const char *closing, int depth)
    {
        if (depth == deepest)
            stop("it is nested too deeply");
        if (take(closing))
            return;
        do {
            std::string name = parent.name;
            if (parent.kind == Json::object) {
                if (!take("\""))
                    stop("a member with no name");
                name = parse_string();
                if (!take(":"))
                    stop("no colon");
            }
            parent.children.push_back(parse_value(std::move(name), depth + 1));
        } while (take(","));
        if (!take(closing))
            stop("no comma");
    }

    Json parse_value(std::string name, int depth)
    {
        Json json;
        json.name = std::move(name);
        json.file = file;
        if (take("\"")) {
            json.kind = Json::string;
            json.characters = parse_string();
        } else if (take("[")) {
            json.kind = Json::array;
            parse_children(json, "]", depth);
        } else if (take("{")) {
            json.kind = Json::object;
            parse_children(json, "}", depth);
        } else if (bool yes = take("true"); yes || take("false")) {
            json.kind = Json::boolean;
            json.value = yes;
        } else if (!take("null")) {
            json.kind = Json::number;
            json.value = parse_number();
        }
        return json;
    }
};

Json Json::parse(std::string_view text, const std::string &file)
{
    Json document = JsonParser(text, file).parse_document();
    document.expect(object);
    return document;
}

Json Json::read(const std::string &path)
{
    return parse(MappedFile(path).bytes(), path);
}

Json Json::read_if_there(const std::string &path)
{
    return file_exists(path) ? read(path) : parse("{}", path);
}

void Json::refuse(const std::string &complaint) const
{
    if (!file)
        fail("a value that is absent %s", complaint.c_str());
    fail("%s: %s %s", file->c_str(), name.c_str(), complaint.c_str());
}

void Json::expect(Kind wanted) const
{
    const char *names[] = {"null", "true or false", "a number", "a string", "a list", "an object"};
    if (kind != wanted)
        refuse(std::string("should be ") + names[wanted]);
}

const Json &Json::operator[](std::string_view member) const
{
    static const Json absent;
    for (const Json &child : members())
        if (child.name == member)
            return child;
    return absent;
}

const Json &Json::require(std::string_view member) const
{
    const Json &found = (*this)[member];
    if (!found)
        refuse("lacks " + std::string(member));
    return found;
}

const std::vector<Json> &Json::elements() const
{
    if (*this)
        expect(array);
    return children;
}

const std::vector<Json> &Json::members() const
{
    if (*this)
        expect(object);
    return children;
}

bool Json::flag() const
{
    if (*this)
        expect(boolean);
    return value != 0;
}

double Json::real() const
{
    expect(number);
    return value;
}

int64_t Json::integer(int64_t least, int64_t most) const
{
    if (real() != std::floor(value) || value < double(least) || value > double(most))
        refuse("should be a whole number from " + std::to_string(least) + " to " +
               std::to_string(most));
    return int64_t(value);
}

const std::string &Json::text() const
{
    expect(string);
    return characters;
}
