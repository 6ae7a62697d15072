// A progress bar on stderr. Where that is no terminal, only the finished bar is written.
#pragma once

#include <cstdio>
#include <string>
#include <unistd.h>

inline void show_progress(size_t done, size_t steps, size_t bytes)
{
    constexpr int width = 40;
    if (done < steps && !isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "Loading [%-*s] %3zu%% %6.2f GB%c", width,
            std::string(width * done / steps, '#').c_str(), 100 * done / steps, bytes / 1e9,
            done < steps ? '\r' : '\n');
}
