// The types that weights come in. Dense matrices keep theirs on the device.
#pragma once

#include <cstddef>

enum class NumberType { bf16, f16, f32 };

inline size_t size_of(NumberType type)
{
    return type == NumberType::f32 ? 4 : 2;
}
