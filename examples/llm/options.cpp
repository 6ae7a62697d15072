#include "options.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>

static const char usage[] = R"(Usage: llm FOLDER [OPTION]...
Chats with the model in a Hugging Face folder. Each line of the input is a message.

  --system TEXT     the system message
  --think           let the model reason before it answers
  --temperature T   0 always takes the likeliest token (0.7)
  --top-k K         draw from the K likeliest tokens (20),
  --top-p P         and from as few as have this much of their weight (0.9)
  --seed N          for the draws (the time)
  --limit N         the most tokens in an answer
  --context N       the most tokens in the conversation (4096)
  --show-tokens     list the tokens that go in and come out, on stderr
  --random-weights  read only config.json, and make the weights up

In place of a chat:
  --complete        continue the input
  --tokenize        print the input's tokens
  --logits          read lines of tokens, and print the logits after each line
  --speed           time the decoding of --limit tokens (128)
)";

[[noreturn]] static void misuse(const std::string &complaint)
{
    fprintf(stderr, "llm: %s; see --help\n", complaint.c_str());
    exit(2);
}

Options::Options(int count, char **arguments)
{
    sampler.state = time(nullptr);
    for (int i = 1; i < count; i++) {
        std::string word = arguments[i];
        auto value = [&] {
            if (++i == count)
                misuse(word + " needs a value");
            return arguments[i];
        };
        auto number = [&](long least, long most, bool whole) {
            char *end;
            double given = strtod(value(), &end);
            if (end == arguments[i] || *end || !(given >= least && given <= most) ||
                (whole && given != long(given)))
                misuse(word + " takes a " + (whole ? "whole " : "") + "number from " +
                       std::to_string(least) + " to " + std::to_string(most));
            return given;
        };
        if (word == "--help")
            exit(fputs(usage, stdout) == EOF);
        else if (word == "--system")
            system = value();
        else if (word == "--think")
            thinks = true;
        else if (word == "--temperature")
            sampler.temperature = float(number(0, 100, false));
        else if (word == "--top-k")
            sampler.top_k = int(number(1, 1000, true));
        else if (word == "--top-p")
            sampler.top_p = float(number(0, 1, false));
        else if (word == "--seed")
            sampler.state = uint64_t(number(0, UINT32_MAX, true));
        else if (word == "--limit")
            limit = int(number(1, 1 << 20, true));
        else if (word == "--context")
            context = int(number(1, 1 << 20, true));
        else if (word == "--show-tokens")
            shows_tokens = true;
        else if (word == "--random-weights")
            random_weights = true;
        else if (word == "--complete")
            mode = Mode::complete;
        else if (word == "--tokenize")
            mode = Mode::tokenize;
        else if (word == "--logits")
            mode = Mode::logits;
        else if (word == "--speed")
            mode = Mode::speed;
        else if (word[0] == '-' || !folder.empty())
            misuse("'" + word + "' is not an option");
        else
            folder = word;
    }
    if (folder.empty())
        misuse("no folder is named");
}
