#include "compiler/ptx/types.h"

#include "support/text.h"

const PtxTypeInfo ptx_types[PTX_TYPE_COUNT] = {[PTX_UNTYPED] = {"", KIND_BITS, 32, PTX_UNTYPED},
#define AS_ROW(name, spelling, kind, bits, element) \
    [PTX_##name] = {spelling, kind, bits, PTX_##element},
                                               PTX_TYPES(AS_ROW)};

PtxType ptx_type_named(const char *word)
{
    for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
        if (*word == *ptx_types[type].name && string_equals(word, ptx_types[type].name))
            return type;
    return PTX_UNTYPED;
}

PtxSpace ptx_space_named(const char *word)
{
    /* A cluster is one block, so its shared memory is the block's. */
    static const struct {
        const char *name;
        PtxSpace space;
    } spaces[] = {
        {"reg", PTX_REG},           {"global", PTX_GLOBAL},      {"const", PTX_CONST},
        {"shared", PTX_SHARED},     {"shared::cta", PTX_SHARED}, {"shared::cluster", PTX_SHARED},
        {"local", PTX_LOCAL},       {"param", PTX_PARAM},        {"param::entry", PTX_PARAM},
        {"param::func", PTX_PARAM},
    };
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (string_equals(word, spaces[i].name))
            return spaces[i].space;
    return PTX_GENERIC;
}
