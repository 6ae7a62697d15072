// A file has the length of a JSON header, in eight bytes, then the header, and then the data.
#include "checkpoint.h"

#include "../fail.h"

#include <cstring>
#include <set>

static constexpr int64_t largest_size = int64_t(1) << 52;

Checkpoint::Checkpoint(const std::string &folder) : folder(folder)
{
    std::string index_path = folder + "/model.safetensors.index.json";
    if (!file_exists(index_path)) {
        add_file(folder + "/model.safetensors");
        return;
    }
    Json index = Json::read(index_path);
    std::set<std::string> shards;
    for (const Json &shard : index.require("weight_map").members()) {
        if (shard.text().find('/') != std::string::npos)
            shard.refuse("is said to lie outside the folder");
        if (shards.insert(shard.text()).second)
            add_file(folder + "/" + shard.text());
    }
}

static std::string without_prefixes(std::string name)
{
    for (std::string_view prefix : {"model.", "language_model."})
        if (name.rfind(prefix, 0) == 0)
            name.erase(0, prefix.size());
    return name;
}

void Checkpoint::add_file(const std::string &path)
{
    std::string_view bytes = files.emplace_back(path).bytes();
    uint64_t header_size = UINT64_MAX;
    if (bytes.size() >= sizeof header_size) {
        memcpy(&header_size, bytes.data(), sizeof header_size);
        bytes.remove_prefix(sizeof header_size);
    }
    if (header_size > bytes.size())
        fail("%s is cut short within its header, or is not a safetensors file", path.c_str());
    Json header = Json::parse(bytes.substr(0, header_size), path);
    bytes.remove_prefix(header_size);

    for (const Json &tensor : header.members()) {
        if (tensor.name == "__metadata__")
            continue;
        const auto &offsets = tensor.require("data_offsets").elements();
        if (offsets.size() != 2)
            tensor.refuse("should have two data_offsets");
        size_t start = offsets[0].integer(0, largest_size);
        size_t end = offsets[1].integer(start, largest_size);
        if (end > bytes.size())
            fail("%s is cut short: %s ends %zu bytes past its end", path.c_str(),
                 tensor.name.c_str(), end - bytes.size());
        entries[without_prefixes(tensor.name)] = {tensor, bytes.substr(start, end - start)};
    }
}

static std::string spell(const Shape &shape)
{
    std::string text;
    for (int64_t size : shape)
        text += (text.empty() ? "" : ", ") + std::to_string(size);
    return "[" + text + "]";
}

static NumberType type_of(const Json &tensor)
{
    const std::string &name = tensor.require("dtype").text();
    if (name == "BF16")
        return NumberType::bf16;
    if (name == "F16")
        return NumberType::f16;
    if (name != "F32")
        tensor.refuse("is " + name + ", and not BF16, F16 or F32");
    return NumberType::f32;
}

Tensor Checkpoint::find(const std::string &name, const Shape &shape) const
{
    if (!has(name))
        fail("%s lacks the tensor %s", folder.c_str(), name.c_str());
    const auto &[description, bytes] = entries.at(name);
    Shape actual;
    for (const Json &size : description.require("shape").elements())
        actual.push_back(size.integer(0, largest_size));
    if (actual != shape)
        description.refuse("has the shape " + spell(actual) + ", but config.json implies " +
                           spell(shape));

    NumberType type = type_of(description);
    size_t size = size_of(type);
    for (int64_t each : shape)
        size *= each;
    if (size != bytes.size())
        description.refuse("has " + std::to_string(bytes.size()) + " bytes, but its shape needs " +
                           std::to_string(size));
    return {type, bytes.data()};
}
