/* The interface through which gdb and lldb learn of code that a program makes. They look these two
 * names up, and read the list whenever the function is called. */
#include "runtime/observe/debugger.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { JIT_REGISTER = 1, JIT_UNREGISTER = 2 };

struct Symbols {
    Symbols *next, *previous;
    const uint8_t *file;
    uint64_t file_size;
    /* A debugger reads no further. */
    uint8_t *code;
    size_t code_size;
    _Alignas(16) uint8_t contents[];
};

__attribute__((used)) struct {
    uint32_t version, action;
    Symbols *changed, *first;
} __jit_debug_descriptor = {.version = 1};

void __jit_debug_register_code(void);
__attribute__((used, noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}

static void announce(Symbols *symbols, uint32_t action)
{
    __jit_debug_descriptor.changed = symbols;
    __jit_debug_descriptor.action = action;
    __jit_debug_register_code();
}

static uint8_t *map_code(Bytes code)
{
    char *pages = mmap(NULL, code.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    memcpy(pages, code.data, code.size);
    if (mprotect(pages, code.size, PROT_READ | PROT_EXEC) != 0) {
        munmap(pages, code.size);
        return NULL;
    }
    __builtin___clear_cache(pages, pages + code.size);
    return (uint8_t *)pages;
}

cudaError_t symbols_load(const Observation *observation, Symbols **loaded)
{
    Bytes file = observation->symbols;
    Symbols *symbols = malloc(sizeof *symbols + file.size);
    uint8_t *code = symbols ? map_code(observation->code) : NULL;
    if (!code) {
        free(symbols);
        return runtime_report(cudaErrorMemoryAllocation, "cannot load a kernel's symbols: %s",
                              strerror(errno));
    }
    *symbols = (Symbols){.next = __jit_debug_descriptor.first,
                         .file = symbols->contents,
                         .file_size = file.size,
                         .code = code,
                         .code_size = observation->code.size};
    memcpy(symbols->contents, file.data, file.size);
    memcpy(symbols->contents + observation->address_offset, &(uint64_t){address_of(code)},
           sizeof(uint64_t));
    if (symbols->next)
        symbols->next->previous = symbols;
    *loaded = __jit_debug_descriptor.first = symbols;
    announce(symbols, JIT_REGISTER);
    return cudaSuccess;
}

void symbols_unload(Symbols *symbols)
{
    *(symbols->previous ? &symbols->previous->next : &__jit_debug_descriptor.first) = symbols->next;
    if (symbols->next)
        symbols->next->previous = symbols->previous;
    announce(symbols, JIT_UNREGISTER);
    munmap(symbols->code, symbols->code_size);
    free(symbols);
}

uint8_t *symbols_code(const Symbols *symbols)
{
    return symbols->code;
}
