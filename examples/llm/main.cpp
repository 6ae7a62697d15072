// Chats with a language model from a Hugging Face folder. See docs/llm.md.
#include "model.h"
#include "options.h"
#include "text/chat_format.h"

#include <algorithm>
#include <chrono>
#include <unistd.h>

// Up to the delimiter, which is dropped. False at the end of the input.
static bool read_input(std::string &text, int delimiter)
{
    text.clear();
    int byte;
    while ((byte = getchar()) != EOF && byte != delimiter)
        text += char(byte);
    return byte != EOF || !text.empty();
}

static void print_tokens(FILE *file, const char *label, const std::vector<int> &tokens)
{
    fputs(label, file);
    for (size_t i = 0; i < tokens.size(); i++)
        fprintf(file, i ? " %d" : "%d", tokens[i]);
    fputc('\n', file);
}

static double seconds_now()
{
    auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double>(now).count();
}

static Tokenizer load_tokenizer(const Options &options)
{
    return Tokenizer(Json::read(options.folder + "/tokenizer.json"));
}

static Model load_model(const Options &options, const Config &config)
{
    if (options.random_weights)
        return Model(config, nullptr, options.context);
    Checkpoint checkpoint(options.folder);
    return Model(config, &checkpoint, options.context);
}

// Prints what follows the tokens, and leaves in them what the model has yet to take in.
static void answer(Options &options, const Config &config, const Tokenizer &tokenizer, Model &model,
                   std::vector<int> &tokens)
{
    if (options.shows_tokens)
        print_tokens(stderr, "in: ", tokens);
    const float *logits = model.feed(tokens);
    const auto &stops = config.stop_tokens;
    std::vector<int> made;
    double start = seconds_now();
    for (;; logits = model.feed(tokens)) {
        int token = options.sampler.draw(logits, config.vocabulary);
        made.push_back(token);
        tokens.clear();
        if (std::count(stops.begin(), stops.end(), token))
            break;
        tokens.push_back(token);
        for (char byte : tokenizer.decode(token))
            putchar(byte);
        fflush(stdout);
        if (int(made.size()) == options.limit)
            break;
    }
    putchar('\n');
    fflush(stdout);
    if (options.shows_tokens)
        print_tokens(stderr, "out: ", made);
    if (isatty(STDERR_FILENO) && made.size() > 1)
        fprintf(stderr, "(%.1f tokens/s)\n", (made.size() - 1) / (seconds_now() - start));
}

static void chat(Options &options)
{
    Config config(options.folder);
    Tokenizer tokenizer = load_tokenizer(options);
    ChatFormat format(options.folder, tokenizer, options.thinks);
    config.stop_tokens.push_back(format.end_token());
    std::vector<int> tokens;
    format.begin(options.system, tokens);
    Model model = load_model(options, config);
    for (std::string line;;) {
        if (isatty(STDIN_FILENO))
            fputs("> ", stderr);
        if (!read_input(line, '\n'))
            return;
        if (line.empty())
            continue;
        format.ask(line, tokens);
        answer(options, config, tokenizer, model, tokens);
        format.end_message(tokens);
    }
}

static void complete(Options &options)
{
    Config config(options.folder);
    Tokenizer tokenizer = load_tokenizer(options);
    std::vector<int> tokens;
    if (int start = tokenizer.find_added("<|begin_of_text|>"); start >= 0)
        tokens.push_back(start);
    std::string text;
    read_input(text, EOF);
    tokenizer.encode(text, tokens);
    if (tokens.empty())
        fail("there is no text to continue");
    Model model = load_model(options, config);
    answer(options, config, tokenizer, model, tokens);
}

static void tokenize(const Options &options)
{
    Tokenizer tokenizer = load_tokenizer(options);
    std::string text;
    std::vector<int> tokens;
    read_input(text, EOF);
    tokenizer.encode(text, tokens);
    print_tokens(stdout, "", tokens);
}

static std::vector<int> parse_tokens(const std::string &line)
{
    std::vector<int> tokens;
    const char *rest = line.c_str();
    for (int token, size; sscanf(rest, "%9d%n", &token, &size) == 1; rest += size)
        tokens.push_back(token);
    if (tokens.empty() || line.find_first_not_of(" \t\r", rest - line.c_str()) != line.npos)
        fail("'%s' is not a list of tokens", line.c_str());
    return tokens;
}

static void print_logits(const Options &options)
{
    Config config(options.folder);
    Model model = load_model(options, config);
    for (std::string line; read_input(line, '\n');) {
        const float *logits = model.feed(parse_tokens(line));
        for (int token = 0; token < config.vocabulary; token++)
            printf("%.7g%c", logits[token], token + 1 < config.vocabulary ? ' ' : '\n');
    }
}

// Decodes as a chat does, draws included. The first tokens compile the kernels, and do not count.
static void time_decoding(Options &options)
{
    constexpr int untimed = 4;
    Config config(options.folder);
    Model model = load_model(options, config);
    int count = options.limit ? options.limit : 128, token = 0;
    double start = 0;
    for (int i = -untimed; i < count; i++) {
        if (i == 0)
            start = seconds_now();
        token = options.sampler.draw(model.feed({token}), config.vocabulary);
    }
    printf("%.2f tokens/s\n", count / (seconds_now() - start));
}

int main(int count, char **arguments)
{
    Options options(count, arguments);
    switch (options.mode) {
    case Mode::chat: chat(options); break;
    case Mode::complete: complete(options); break;
    case Mode::tokenize: tokenize(options); break;
    case Mode::logits: print_logits(options); break;
    case Mode::speed: time_decoding(options); break;
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output");
}
