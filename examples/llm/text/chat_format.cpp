#include "chat_format.h"

#include "../fail.h"
#include "../files/mapped_file.h"
#include "unicode.h"

#include <ctime>

static std::string read_template(const std::string &folder)
{
    std::string path = folder + "/chat_template.jinja";
    if (file_exists(path))
        return std::string(MappedFile(path).bytes());
    Json config = Json::read_if_there(folder + "/tokenizer_config.json");
    if (!config["chat_template"])
        fail("%s has no chat template; --complete continues a text without one", folder.c_str());
    return config["chat_template"].text();
}

ChatFormat::ChatFormat(const std::string &folder, const Tokenizer &tokenizer, bool thinks)
    : tokenizer(tokenizer), thinks(thinks)
{
    for (char byte : read_template(folder))
        if (byte == 'n' && !source.empty() && source.back() == '\\')
            source.back() = '\n';
        else
            source += byte;
    is_chatml = mentions("<|im_start|>");
    if (!is_chatml && !mentions("<|start_header_id|>"))
        fail("the chat template of %s is neither ChatML nor Llama 3's", folder.c_str());
    if (thinks && !mentions("<think>"))
        fail("the chat template of %s has no way to think", folder.c_str());
    message_end = special(is_chatml ? "<|im_end|>" : "<|eot_id|>");
}

int ChatFormat::special(const char *name) const
{
    int token = tokenizer.find_added(name);
    if (token < 0)
        fail("tokenizer.json lacks %s, which the chat template needs", name);
    return token;
}

// A whole system message that the template has within one string.
std::string ChatFormat::default_system() const
{
    std::string_view opening = "<|im_start|>system\n";
    for (size_t at = 0; (at = source.find(opening, at)) != source.npos;) {
        at += opening.size();
        std::string text = source.substr(at, source.find("<|im_end|>", at) - at);
        if (text.find_first_of("{}+~") == text.npos)
            return text;
    }
    return "";
}

// From Llama 3.1 on, the system message starts with two dates. 3.2 asks for the real one.
std::string ChatFormat::dates() const
{
    size_t start = source.find("Cutting Knowledge Date: ");
    if (start == source.npos)
        return "";
    char today[32] = "26 Jul 2024";
    if (time_t now = time(nullptr); mentions("strftime_now"))
        strftime(today, sizeof today, "%d %b %Y", localtime(&now));
    return source.substr(start, source.find('\n', start) - start) + "\nToday Date: " + today +
           "\n\n";
}

std::string ChatFormat::trim(const std::string &text) const
{
    if (!mentions("|trim") && !mentions("| trim"))
        return text;
    std::u32string characters = decode_utf8(text);
    std::u32string_view rest = characters;
    while (!rest.empty() && category_of(rest.front()) == Category::space)
        rest.remove_prefix(1);
    while (!rest.empty() && category_of(rest.back()) == Category::space)
        rest.remove_suffix(1);
    return encode_utf8(rest);
}

void ChatFormat::open_message(const std::string &role, const std::string &text,
                              std::vector<int> &tokens) const
{
    if (is_chatml) {
        tokens.push_back(special("<|im_start|>"));
        tokenizer.encode(role + "\n" + text, tokens);
    } else {
        tokens.push_back(special("<|start_header_id|>"));
        tokenizer.encode(role, tokens);
        tokens.push_back(special("<|end_header_id|>"));
        tokenizer.encode("\n\n" + text, tokens);
    }
}

void ChatFormat::end_message(std::vector<int> &tokens) const
{
    tokens.push_back(message_end);
    if (is_chatml)
        tokenizer.encode("\n", tokens);
}

void ChatFormat::begin(const char *system, std::vector<int> &tokens) const
{
    if (!is_chatml)
        tokens.push_back(special("<|begin_of_text|>"));
    std::string text = dates() + (system ? trim(system) : default_system());
    if (system || !text.empty()) {
        open_message("system", text, tokens);
        end_message(tokens);
    }
}

void ChatFormat::ask(const std::string &question, std::vector<int> &tokens) const
{
    open_message("user", trim(question), tokens);
    end_message(tokens);
    std::string opening;
    if (!thinks && mentions("enable_thinking"))
        opening = "<think>\n\n</think>\n\n";
    else if (mentions("'<think>\n'") || mentions("assistant\n<think>\n'"))
        opening = "<think>\n";
    open_message("assistant", opening, tokens);
}
