// Lays out a conversation as the model was trained to see it: in ChatML, or with Llama 3's headers.
// The folder's chat template is not run, but says which it is and what the defaults are.
#pragma once

#include "tokenizer.h"

class ChatFormat
{
  public:
    // `thinks` lets a model that can reason aloud do so.
    ChatFormat(const std::string &folder, const Tokenizer &tokenizer, bool thinks);

    // Each appends tokens. A null `system` asks for the template's own.
    void begin(const char *system, std::vector<int> &tokens) const;
    void ask(const std::string &question, std::vector<int> &tokens) const;
    void end_message(std::vector<int> &tokens) const;

    int end_token() const { return message_end; }

  private:
    bool mentions(std::string_view text) const { return source.find(text) != source.npos; }
    int special(const char *name) const;
    std::string default_system() const;
    std::string dates() const;
    std::string trim(const std::string &text) const;
    void open_message(const std::string &role, const std::string &text,
                      std::vector<int> &tokens) const;

    const Tokenizer &tokenizer;
    std::string source; // the template, with \n as a line break
    bool is_chatml, thinks;
    int message_end;
};
