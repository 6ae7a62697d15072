#include "mapped_file.h"

#include "../fail.h"

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_exists(const std::string &path)
{
    return access(path.c_str(), F_OK) == 0;
}

MappedFile::MappedFile(const std::string &path)
{
    int file = open(path.c_str(), O_RDONLY | O_NONBLOCK);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        fail("cannot open %s: %s", path.c_str(), strerror(errno));
    if (!S_ISREG(status.st_mode))
        fail("%s is not a regular file", path.c_str());
    size = status.st_size;
    if (!size)
        fail("%s is empty", path.c_str());
    start = static_cast<const char *>(mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0));
    if (start == MAP_FAILED)
        fail("cannot map %s: %s", path.c_str(), strerror(errno));
    close(file);
    if (bytes().rfind("version https://git-lfs", 0) == 0)
        fail("%s is only a pointer to the file; run `git lfs pull`", path.c_str());
}

MappedFile::~MappedFile()
{
    munmap(const_cast<char *>(start), size);
}

void MappedFile::release(const char *range, size_t size)
{
    size_t into_page = uintptr_t(range) % getpagesize();
    madvise(const_cast<char *>(range) - into_page, size + into_page, MADV_DONTNEED);
}
