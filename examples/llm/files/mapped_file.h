// A file that is read through the page cache, with no copy of its own.
#pragma once

#include <string>
#include <string_view>

bool file_exists(const std::string &path);

class MappedFile
{
  public:
    explicit MappedFile(const std::string &path);
    MappedFile(const MappedFile &) = delete;
    ~MappedFile();

    std::string_view bytes() const { return {start, size}; }
    // Takes the pages of a mapped range out of the process. They can still be read.
    static void release(const char *range, size_t size);

  private:
    const char *start = nullptr;
    size_t size = 0;
};
