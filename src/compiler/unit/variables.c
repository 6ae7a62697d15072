/* Gives every variable outside shared memory its place in a segment, and its initial bytes. MSL
 * has no variables that the host can write, so kernels reach these through the launch header. */
#include "compiler/stored.h"
#include "compiler/unit/passes.h"

typedef struct {
    ConstantWriter writer;
    Image *image;
    Map index; /* a variable's position in the image's list, plus one */
    uint32_t segment;
} Layout;

static bool needs_place(LLVMValueRef global)
{
    const char *name = ir_name(global);
    return !LLVMIsDeclaration(global) && ir_space(global) != NVPTX_SHARED &&
           !string_starts_with(name, "llvm.") && !string_equals(name, FUNCTION_TABLE);
}

static bool starts_as_zero(LLVMValueRef global)
{
    return LLVMIsNull(LLVMGetInitializer(global)) || LLVMIsUndef(LLVMGetInitializer(global));
}

static void place(Layout *layout, LLVMValueRef global)
{
    Compilation *compilation = layout->writer.compilation;
    const char *section = LLVMGetSection(global);
    ImageVariable variable = {
        .name = ir_name(global),
        .segment =
            section && string_equals(section, MANAGED_SECTION) ? SEGMENT_MANAGED : SEGMENT_DEVICE,
        .constant = ir_space(global) == NVPTX_CONSTANT,
        .size = ir_object_size(compilation->module, global),
    };
    /* Programs read plain arrays as float4, and NVIDIA's linker lets them get away with it. */
    uint64_t alignment = align_up(ir_object_alignment(compilation->module, global), 16);
    ImageSegment *segment = &layout->image->segments[variable.segment];
    variable.offset = align_up(segment->size, alignment);
    segment->size = variable.offset + (variable.size ? variable.size : 1);
    LIST_PUSH(compilation->arena, &layout->image->variables, variable);
    map_put_number(&layout->index, global, layout->image->variables.count);
}

static const ImageVariable *placed(const Layout *layout, LLVMValueRef global)
{
    size_t index = map_get_number(&layout->index, global);
    return index ? &layout->image->variables.items[index - 1] : NULL;
}

static bool relocate(ConstantWriter *writer, LLVMValueRef global, uint64_t offset,
                     uint64_t *address)
{
    Layout *layout = (Layout *)writer;
    if (LLVMIsAFunction(global)) {
        *address = function_address(writer->compilation->scratch, global);
        return true;
    }
    const ImageVariable *target = placed(layout, global);
    if (!target)
        return false;
    *address = target->offset;
    LIST_PUSH(writer->compilation->arena, &layout->image->relocations,
              (ImageRelocation){layout->segment, target->segment, offset});
    return true;
}

static void initialise(Layout *layout, LLVMValueRef global)
{
    Compilation *compilation = layout->writer.compilation;
    const ImageVariable *variable = placed(layout, global);
    layout->segment = variable->segment;
    layout->writer.data = (uint8_t *)layout->image->segments[variable->segment].initial.data;
    if (!write_constant(&layout->writer, LLVMGetInitializer(global), variable->offset))
        diagnose_error(
            compilation->diagnostics, ir_location(compilation->scratch, global),
            "the initialiser of '%s' is not known when the module is loaded; assign it in a kernel",
            compiler_demangle(compilation->scratch, variable->name));
}

void place_variables(Compilation *compilation, Image *image)
{
    Layout layout = {.writer = {.compilation = compilation, .on_address = relocate},
                     .image = image,
                     .index = scratch_map(compilation)};
    /* Zeros go last, where they need not be stored. */
    FOR_EACH_GLOBAL (global, compilation->module)
        if (needs_place(global) && !starts_as_zero(global))
            place(&layout, global);
    for (ImageSegment *segment = image->segments; segment < image->segments + SEGMENT_COUNT;
         segment++)
        segment->initial = (Bytes){arena_alloc(compilation->arena, segment->size), segment->size};
    FOR_EACH_GLOBAL (global, compilation->module)
        if (needs_place(global) && starts_as_zero(global))
            place(&layout, global);

    FOR_EACH_GLOBAL (global, compilation->module)
        if (needs_place(global))
            initialise(&layout, global);
    /* Only a constant's value is of use to the optimiser. */
    FOR_EACH_GLOBAL (global, compilation->module)
        if (needs_place(global) &&
            (!LLVMIsGlobalConstant(global) || LLVMIsExternallyInitialized(global))) {
            LLVMSetInitializer(global, NULL);
            LLVMSetLinkage(global, LLVMExternalLinkage);
        }
}
