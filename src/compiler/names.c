/* Mangled names, made readable by the C++ runtime that LLVM has already loaded. */
#include "compiler/compiler.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef char *Demangler(const char *name, char *buffer, size_t *size, int *status);

const char *compiler_demangle(Arena *arena, const char *name)
{
    Demangler *demangle = (Demangler *)dlsym(RTLD_DEFAULT, "__cxa_demangle");
    int status;
    char *readable =
        demangle && string_starts_with(name, "_Z") ? demangle(name, NULL, NULL, &status) : NULL;
    if (readable)
        name = arena_string(arena, readable);
    free(readable);
    return name;
}
