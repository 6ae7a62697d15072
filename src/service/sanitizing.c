#include "service/sanitizing.h"

#include <string.h>

static unsigned check_named(const char *word, size_t length)
{
    const char *name = CHECK_NAMES ",";
    for (unsigned check = 1; *name; check <<= 1, name = strchr(name, ',') + 1)
        if (strncmp(name, word, length) == 0 && name[length] == ',')
            return check;
    return 0;
}

unsigned checks_named(const char *list)
{
    unsigned checks = 0;
    do {
        size_t length = strcspn(list, ",");
        unsigned check = check_named(list, length);
        if (!check)
            return 0;
        checks |= check;
        list += length;
    } while (*list++);
    return checks;
}
