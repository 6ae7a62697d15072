/* tex, tld4, suld and sust, through the routines behind the CUDA functions of the same purpose. */
#include "compiler/ptx/build.h"

enum { AXES = 3, CHANNELS = 4 };

typedef struct {
    unsigned axes;
    bool is_layered;
    uint32_t texture_type; /* a cudaTextureType */
} Geometry;

typedef struct {
    LLVMValueRef object, layer, point[AXES];
} Place;

static Geometry take_geometry(Operation *op, const char *allowed)
{
    static const Geometry geometries[] = {{1, false, 0x01}, {2, false, 0x02}, {3, false, 0x03},
                                          {1, true, 0xf1},  {2, true, 0xf2},  {3, false, 0x0c},
                                          {3, true, 0xfc}};
    return geometries[ptx_require(op, allowed)];
}

/* Three coordinates are written as four. */
static const PtxOperand *coordinates(Operation *op, const PtxOperand *vector, unsigned count)
{
    return ptx_elements(op->lowering, vector, count == 3 ? 4 : count);
}

/* [object, {layer, x, y, z}] */
static Place read_place(Operation *op, Geometry geometry, PtxType type)
{
    LLVMValueRef zero = LLVMConstNull(ptx_llvm_type(op->lowering, type));
    Place place = {LLVMConstNull(integer_type(op, 64)), word(op, 0), {zero, zero, zero}};
    const PtxOperand *address = &op->sources[0];
    if (address->kind != OPERAND_ADDRESS || address->items.count != 2) {
        ptx_fail(op->lowering, "expected [object, {coordinates}]");
        return place;
    }
    place.object = ptx_read(op->lowering, &address->items.items[0], PTX_U64);
    const PtxOperand *next =
        coordinates(op, &address->items.items[1], geometry.is_layered + geometry.axes);
    if (geometry.is_layered)
        place.layer = ptx_read(op->lowering, next++, PTX_U32);
    for (unsigned axis = 0; axis < geometry.axes; axis++)
        place.point[axis] = ptx_read(op->lowering, next++, type);
    return place;
}

static LLVMValueRef new_words(Operation *op)
{
    return ir_entry_alloca(op->lowering->function, LLVMArrayType2(integer_type(op, 32), CHANNELS));
}

static LLVMValueRef in_memory(Operation *op, const LLVMValueRef *values)
{
    LLVMValueRef memory = new_words(op);
    for (unsigned axis = 0; axis < AXES; axis++)
        LLVMBuildStore(op->builder, values[axis],
                       ir_offset(op->builder, memory, word(op, 4 * axis)));
    return memory;
}

static LLVMValueRef read_gradient(Operation *op, Geometry geometry, size_t source)
{
    const PtxOperand *parts = coordinates(op, &op->sources[source], geometry.axes);
    LLVMValueRef values[AXES];
    for (unsigned axis = 0; axis < AXES; axis++)
        values[axis] =
            axis < geometry.axes ? ptx_read(op->lowering, &parts[axis], PTX_B32) : word(op, 0);
    return in_memory(op, values);
}

static LLVMValueRef mipmap_level(Operation *op, Geometry geometry, const Place *place)
{
    LLVMTypeRef single = ptx_llvm_type(op->lowering, PTX_F32);
    size_t operands = (size_t)(ptx_choose(op, "level grad") + 1);
    if (op->source_count != 1 + operands)
        ptx_fail(op->lowering, "offsets and depth comparisons are not supported");
    else if (operands == 1)
        return ptx_read(op->lowering, &op->sources[1], PTX_F32);
    else if (operands == 2)
        return ir_call(op->builder, "__cupel_texture_level", single,
                       IR_ARGUMENTS(place->object, word(op, geometry.texture_type),
                                    in_memory(op, place->point), read_gradient(op, geometry, 1),
                                    read_gradient(op, geometry, 2)));
    return LLVMConstNull(single);
}

static LLVMValueRef write_channels(Operation *op, LLVMValueRef channels)
{
    LLVMValueRef values[CHANNELS];
    for (unsigned i = 0; i < CHANNELS; i++)
        values[i] = LLVMBuildLoad2(op->builder, integer_type(op, 32),
                                   ir_offset(op->builder, channels, word(op, 4 * i)), "");
    ptx_write_elements(op, PTX_B32, CHANNELS, values);
    /* No texture is sparse, so every texel is resident. */
    op->second = LLVMConstAllOnes(integer_type(op, 1));
    return NULL;
}

LLVMValueRef ptx_sample(Operation *op)
{
    Geometry geometry = take_geometry(op, "1d 2d 3d a1d a2d cube acube");
    bool is_fetch = op->types[1] == PTX_S32 && geometry.axes == 1 && !geometry.is_layered &&
                    op->source_count == 1;
    if (!is_fetch && op->types[1] != PTX_F32) {
        ptx_fail(op->lowering, "coordinates are .f32, or .s32 for a plain .1d fetch");
        return NULL;
    }
    Place place = read_place(op, geometry, op->types[1]);
    LLVMValueRef channels = new_words(op);
    if (is_fetch)
        ir_call(op->builder, "__cupel_texture_fetch", void_type(op),
                IR_ARGUMENTS(channels, place.object, place.point[0]));
    else
        ir_call(op->builder, "__cupel_texture_sample", void_type(op),
                IR_ARGUMENTS(channels, place.object, word(op, geometry.texture_type),
                             place.point[0], place.point[1], place.point[2], place.layer,
                             mipmap_level(op, geometry, &place)));
    return write_channels(op, channels);
}

LLVMValueRef ptx_gather(Operation *op)
{
    Place place = read_place(op, (Geometry){.axes = 2}, PTX_F32);
    LLVMValueRef channels = new_words(op), channel = word(op, (uint32_t)ptx_require(op, "r g b a"));
    ir_call(op->builder, "__cupel_texture_gather", void_type(op),
            IR_ARGUMENTS(channels, place.object, place.point[0], place.point[1], channel));
    return write_channels(op, channels);
}

/* Continues in a block that runs only if the boundary mode lets the access happen, and that the
 * caller ends with a branch to `after`. */
static LLVMValueRef locate(Operation *op, unsigned count, LLVMBasicBlockRef *after)
{
    Geometry geometry = take_geometry(op, "1d 2d 3d a1d a2d");
    Place place = read_place(op, geometry, PTX_S32);
    LLVMValueRef address = ir_call(
        op->builder, "__cupel_surface_locate",
        LLVMPointerTypeInContext(op->lowering->context, NVPTX_GENERIC),
        IR_ARGUMENTS(place.object, word(op, count * ptx_types[op->type].bits / 8), place.point[0],
                     place.point[1], geometry.is_layered ? place.layer : place.point[2],
                     word(op, (uint32_t)ptx_require(op, "zero clamp trap"))));
    LLVMBasicBlockRef inside = ptx_new_block(op->lowering, "inside");
    *after = ptx_new_block(op->lowering, "");
    LLVMBuildCondBr(op->builder, LLVMBuildIsNotNull(op->builder, address, ""), inside, *after);
    LLVMPositionBuilderAtEnd(op->builder, inside);
    return address;
}

static LLVMValueRef element_address(Operation *op, LLVMValueRef address, unsigned index)
{
    return ir_offset(op->builder, address, word(op, index * ptx_types[op->type].bits / 8));
}

LLVMValueRef ptx_load_surface(Operation *op)
{
    unsigned count = 1U << (ptx_choose(op, "v2 v4") + 1);
    LLVMTypeRef type = ptx_llvm_type(op->lowering, op->type);
    LLVMBasicBlockRef outside = LLVMGetInsertBlock(op->builder), after;
    LLVMValueRef address = locate(op, count, &after), values[CHANNELS];
    LLVMBasicBlockRef inside = LLVMGetInsertBlock(op->builder);
    for (unsigned i = 0; i < count; i++)
        values[i] = LLVMBuildLoad2(op->builder, type, element_address(op, address, i), "");
    LLVMBuildBr(op->builder, after);
    LLVMPositionBuilderAtEnd(op->builder, after);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef value = LLVMBuildPhi(op->builder, type, "");
        ir_add_incoming(value, values[i], inside);
        ir_add_incoming(value, LLVMConstNull(type), outside);
        values[i] = value;
    }
    ptx_write_elements(op, op->type, count, values);
    return NULL;
}

LLVMValueRef ptx_store_surface(Operation *op)
{
    unsigned count = 1U << (ptx_choose(op, "v2 v4") + 1);
    LLVMBasicBlockRef after;
    LLVMValueRef address = locate(op, count, &after), values[CHANNELS];
    ptx_read_elements(op, &op->sources[1], op->type, count, values);
    for (unsigned i = 0; i < count; i++)
        LLVMBuildStore(op->builder, values[i], element_address(op, address, i));
    LLVMBuildBr(op->builder, after);
    LLVMPositionBuilderAtEnd(op->builder, after);
    return NULL;
}
