// The tensors of a folder's safetensors files, where they lie in the mapped files.
#pragma once

#include "json.h"
#include "mapped_file.h"
#include "number_type.h"

#include <list>
#include <map>

using Shape = std::vector<int64_t>;

struct Tensor {
    NumberType type;
    const char *data; // with no alignment
};

class Checkpoint
{
  public:
    explicit Checkpoint(const std::string &folder);

    // Names leave out the "model." or "model.language_model." at their start.
    bool has(const std::string &name) const { return entries.count(name); }
    Tensor find(const std::string &name, const Shape &shape) const;

  private:
    struct Entry {
        Json description;
        std::string_view bytes;
    };

    void add_file(const std::string &path);

    std::string folder;
    std::list<MappedFile> files;
    std::map<std::string, Entry> entries;
};
