/* A kernel's symbol file. The cpu device runs a warp as vectors, in which a debugger would find
 * neither lines nor one thread's variables. So the host runs a stand-in beside each thread.
 * It holds none of the kernel's code: only a pause for each line, and the
 * kernel's own DWARF, with every variable placed by way of the ThreadView. */
#include "compiler/observe/recorder.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Object.h>
#include <llvm-c/Target.h>
#include <string.h>

#define LINES_SECTION ".lines"

enum { DWARF_DEREF = 0x06, DWARF_PLUS = 0x23 };
enum { DWARF_FLOAT = 4, DWARF_SIGNED = 5, DWARF_UNSIGNED = 7 };
/* The C API reads these parts of LLVM's descriptions only by their places. */
enum { VARIABLE_SCOPE = 0, VARIABLE_NAME = 1, VARIABLE_TYPE = 3 };
enum { BLOCK_SCOPE = 1, SUBPROGRAM_UNIT = 5, UNIT_GLOBALS = 6, UNIT_IMPORTS = 7 };

typedef struct {
    Recorder *recorder;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMDIBuilderRef describer;
    LLVMValueRef view; /* the variable that holds the ThreadView's address */
    LLVMMetadataRef triple_type;
    Map furnished; /* functions, or their inlined copies, that have been given CUDA's variables */
    Map units;
} Symbols;

static LLVMMetadataRef part_of(const Symbols *symbols, LLVMMetadataRef node, unsigned index)
{
    LLVMValueRef part = LLVMGetOperand(LLVMMetadataAsValue(symbols->context, node), index);
    return part ? LLVMValueAsMetadata(part) : NULL;
}

/* NULL for a scope outside any function. */
static LLVMMetadataRef subprogram_of(const Symbols *symbols, LLVMMetadataRef scope)
{
    while (scope && (LLVMGetMetadataKind(scope) == LLVMDILexicalBlockMetadataKind ||
                     LLVMGetMetadataKind(scope) == LLVMDILexicalBlockFileMetadataKind))
        scope = part_of(symbols, scope, BLOCK_SCOPE);
    return scope && LLVMGetMetadataKind(scope) == LLVMDISubprogramMetadataKind ? scope : NULL;
}

/* How a debugger finds a variable, from the place that holds the view's address. */
typedef struct {
    uint64_t steps[7];
    size_t count;
} Path;

static Path path_to_member(size_t member)
{
    return (Path){{DWARF_DEREF, DWARF_PLUS, member}, 3};
}

static Path path_through_member(size_t member, uint64_t offset)
{
    return (Path){{DWARF_DEREF, DWARF_PLUS, member, DWARF_DEREF, DWARF_PLUS, offset}, 6};
}

static void place(Symbols *symbols, LLVMMetadataRef description, LLVMMetadataRef location,
                  Path path)
{
    LLVMDIBuilderInsertDeclareRecordBefore(
        symbols->describer, symbols->view, description,
        LLVMDIBuilderCreateExpression(symbols->describer, path.steps, path.count), location,
        LLVMGetNextInstruction(symbols->view));
}

static void add_variable(Symbols *symbols, LLVMMetadataRef location, const char *name,
                         LLVMMetadataRef type, Path path)
{
    LLVMMetadataRef scope = LLVMDILocationGetScope(location);
    place(symbols,
          LLVMDIBuilderCreateAutoVariable(symbols->describer, scope, name, strlen(name),
                                          LLVMDIScopeGetFile(scope), 0, type, false, LLVMDIFlagZero,
                                          0),
          location, path);
}

static LLVMMetadataRef basic_type(Symbols *symbols, const char *name, uint64_t bits,
                                  unsigned encoding)
{
    return LLVMDIBuilderCreateBasicType(symbols->describer, name, strlen(name), bits, encoding,
                                        LLVMDIFlagZero);
}

static LLVMMetadataRef describe_triple(Symbols *symbols)
{
    static const char name[] = "uint3";
    LLVMMetadataRef members[3], word = basic_type(symbols, "unsigned int", 32, DWARF_UNSIGNED);
    for (uint64_t axis = 0; axis < 3; axis++)
        members[axis] =
            LLVMDIBuilderCreateMemberType(symbols->describer, NULL, &"xyz"[axis], 1, NULL, 0, 32, 0,
                                          32 * axis, LLVMDIFlagZero, word);
    return LLVMDIBuilderCreateStructType(symbols->describer, NULL, name, strlen(name), NULL, 0, 96,
                                         0, LLVMDIFlagZero, NULL, members, 3, 0, NULL, "", 0);
}

/* clang does not describe an `extern __shared__` array, so its elements get the nearest type. */
static LLVMMetadataRef describe_dynamic(Symbols *symbols, LLVMValueRef variable)
{
    LLVMTypeRef element = LLVMGlobalGetValueType(variable);
    while (LLVMGetTypeKind(element) == LLVMArrayTypeKind)
        element = LLVMGetElementType(element);
    unsigned bits = ir_scalar_bits(element);
    LLVMMetadataRef type;
    if (bits >= 32 && LLVMGetTypeKind(element) != LLVMIntegerTypeKind)
        type = basic_type(symbols, bits == 32 ? "float" : "double", bits, DWARF_FLOAT);
    else if (bits >= 16)
        type = basic_type(symbols,
                          bits == 16   ? "short"
                          : bits == 32 ? "int"
                                       : "long",
                          bits, DWARF_SIGNED);
    else
        type = basic_type(symbols, "unsigned char", 8, DWARF_UNSIGNED);
    LLVMMetadataRef unbounded = LLVMDIBuilderGetOrCreateSubrange(symbols->describer, 0, -1);
    return LLVMDIBuilderCreateArrayType(symbols->describer, 0, 0, type, &unbounded, 1);
}

static LLVMMetadataRef description_of_global(LLVMValueRef global)
{
    size_t count;
    LLVMMetadataRef found = NULL;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
            found = LLVMDIGlobalVariableExpressionGetVariable(node);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return found;
}

static void add_object(Symbols *symbols, LLVMMetadataRef location, size_t index)
{
    const ObservedObject *object = &symbols->recorder->observation.objects.items[index];
    LLVMValueRef global = symbols->recorder->objects.items[index].value;
    LLVMMetadataRef description = description_of_global(global), type = NULL;
    if (object->kind == OBJECT_DYNAMIC_SHARED) {
        type = describe_dynamic(symbols, global);
    } else if (description && part_of(symbols, description, VARIABLE_NAME)) {
        LLVMMetadataRef owner =
            subprogram_of(symbols, part_of(symbols, description, VARIABLE_SCOPE));
        if (!owner || owner == LLVMDILocationGetScope(location))
            type = part_of(symbols, description, VARIABLE_TYPE);
    }
    Path path = path_through_member(offsetof(ThreadView, objects), index * sizeof(void *));
    path.steps[path.count++] = DWARF_DEREF;
    if (type && *object->name)
        add_variable(symbols, location, object->name, type, path);
}

/* A unit's own list would describe each of the module's variables again, as having no place. */
static void add_unit(Symbols *symbols, LLVMMetadataRef unit)
{
    if (map_get(&symbols->units, unit))
        return;
    map_put(&symbols->units, unit, unit);
    LLVMValueRef node = LLVMMetadataAsValue(symbols->context, unit);
    LLVMMetadataRef empty = LLVMMDNodeInContext2(symbols->context, NULL, 0);
    LLVMReplaceMDNodeOperandWith(node, UNIT_GLOBALS, empty);
    LLVMReplaceMDNodeOperandWith(node, UNIT_IMPORTS, empty);
    LLVMAddNamedMetadataOperand(symbols->module, "llvm.dbg.cu", node);
}

/* Gives every function on the way to a line what CUDA has everywhere. Returns the outermost. */
static LLVMMetadataRef furnish(Symbols *symbols, LLVMMetadataRef line)
{
    static const struct {
        const char *name;
        size_t member;
    } built_in[] = {
        {"threadIdx", offsetof(ThreadView, thread)},
        {"blockIdx", offsetof(ThreadView, block)},
        {"blockDim", offsetof(ThreadView, block_size)},
        {"gridDim", offsetof(ThreadView, grid_size)},
    };
    LLVMMetadataRef subprogram = subprogram_of(symbols, LLVMDILocationGetScope(line));
    LLVMMetadataRef caller = LLVMDILocationGetInlinedAt(line);
    LLVMMetadataRef location =
        LLVMDIBuilderCreateDebugLocation(symbols->context, 0, 0, subprogram, caller);
    if (!map_get(&symbols->furnished, location)) {
        map_put(&symbols->furnished, location, location);
        add_unit(symbols, part_of(symbols, subprogram, SUBPROGRAM_UNIT));
        for (size_t i = 0; i < COUNT_OF(built_in); i++)
            add_variable(symbols, location, built_in[i].name, symbols->triple_type,
                         path_to_member(built_in[i].member));
        for (size_t i = 0; i < symbols->recorder->objects.count; i++)
            add_object(symbols, location, i);
    }
    return caller ? furnish(symbols, caller) : subprogram;
}

/* Each line has a jump of its own, so a debugger that steps meets no code but the lines'. The jump
 * names only one of its targets, which is harmless as no value outlives a line. */
static void build_line(Symbols *symbols, LLVMBasicBlockRef block, LLVMMetadataRef location)
{
    Compilation *compilation = symbols->recorder->compilation;
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef pointer = compilation->pointer;
    LLVMPositionBuilderAtEnd(builder, block);
    LLVMSetCurrentDebugLocation2(builder, location);
    LLVMValueRef view = LLVMBuildLoad2(builder, pointer, symbols->view, "");
    LLVMValueRef member =
        ir_offset(builder, view, constant_i64(compilation, offsetof(ThreadView, await_line)));
    LLVMValueRef next = LLVMBuildCall2(builder, LLVMFunctionType(pointer, &pointer, 1, false),
                                       LLVMBuildLoad2(builder, pointer, member, ""), &view, 1, "");
    LLVMAddDestination(LLVMBuildIndirectBr(builder, next, 1), block);
}

/* With it comes a table of each line's distance from the function's start. */
static void build_function(Symbols *symbols, const Shown *shown)
{
    Compilation *compilation = symbols->recorder->compilation;
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef parameters[] = {compilation->pointer, compilation->pointer};
    LLVMValueRef function =
        LLVMAddFunction(symbols->module, compilation->image_kernel->name,
                        LLVMFunctionType(compilation->void_type, parameters, 2, false));
    ir_add_attribute(function, "nounwind");
    LLVMAddTargetDependentFunctionAttr(function, "frame-pointer", "all");

    LLVMPositionBuilderAtEnd(builder,
                             LLVMAppendBasicBlockInContext(symbols->context, function, ""));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    symbols->view = LLVMBuildAlloca(builder, compilation->pointer, "");
    LLVMBuildStore(builder, LLVMGetParam(function, 0), symbols->view);
    LLVMValueRef jump = LLVMBuildIndirectBr(builder, LLVMGetParam(function, 1), 0);

    ValueList distances = {0};
    FOR_EACH (line, shown->lines) {
        LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(symbols->context, function, "");
        LLVMAddDestination(jump, block);
        build_line(symbols, block, line->location);
        LLVMSetSubprogram(function, furnish(symbols, line->location));
        LIST_PUSH(
            symbols->recorder->arena, &distances,
            LLVMConstSub(LLVMConstPtrToInt(LLVMBlockAddress(function, block), compilation->i64),
                         LLVMConstPtrToInt(function, compilation->i64)));
    }
    LLVMClearInsertionPosition(builder);
    FOR_EACH (variable, shown->variables)
        place(symbols, variable->description, variable->location,
              path_through_member(offsetof(ThreadView, variables), variable->offset));

    LLVMValueRef contents = LLVMConstArray2(compilation->i64, distances.items, distances.count);
    LLVMValueRef table = LLVMAddGlobal(symbols->module, LLVMTypeOf(contents), "");
    LLVMSetInitializer(table, contents);
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    LLVMSetSection(table, LINES_SECTION);
    LLVMSetLinkage(function, LLVMInternalLinkage);
}

/* ELF on every system, which is what debuggers take from a program that makes code. */
static LLVMTargetMachineRef create_host_machine(void)
{
#ifdef __x86_64__
    const char *name = "x86-64", *triple = "x86_64-unknown-linux-gnu";
#else
    const char *name = "aarch64", *triple = "aarch64-unknown-linux-gnu";
#endif
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    return LLVMCreateTargetMachine(LLVMGetTargetFromName(name), triple, "", "",
                                   LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelSmall);
}

static void read_sections(Recorder *recorder, const Shown *shown, LLVMMemoryBufferRef buffer)
{
    enum { ELF_SECTIONS_OFFSET = 40, ELF_SECTION_BYTES = 64, ELF_SECTION_ADDRESS = 16 };
    Observation *observation = &recorder->observation;
    const char *start = LLVMGetBufferStart(buffer);
    size_t size = LLVMGetBufferSize(buffer);
    uint8_t *copy = arena_copy(recorder->arena, start, size);
    observation->symbols = (Bytes){copy, size};
    uint64_t header;
    memcpy(&header, copy + ELF_SECTIONS_OFFSET, sizeof header);

    char *message;
    LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &message);
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    for (; !LLVMObjectFileIsSectionIteratorAtEnd(binary, section);
         LLVMMoveToNextSection(section), header += ELF_SECTION_BYTES) {
        const char *name = LLVMGetSectionName(section);
        if (name && string_equals(name, ".text")) {
            observation->code = (Bytes){copy + (LLVMGetSectionContents(section) - start),
                                        LLVMGetSectionSize(section)};
            observation->address_offset = (uint32_t)header + ELF_SECTION_ADDRESS;
        }
        for (size_t i = 0; name && string_equals(name, LINES_SECTION) && i < shown->lines.count;
             i++)
            memcpy(&observation->sites.items[shown->lines.items[i].site].code_offset,
                   LLVMGetSectionContents(section) + i * sizeof(uint64_t), sizeof(uint32_t));
    }
    LLVMDisposeSectionIterator(section);
    LLVMDisposeBinary(binary);
}

static void emit(Symbols *symbols, const Shown *shown)
{
    Recorder *recorder = symbols->recorder;
    LLVMTargetMachineRef machine = create_host_machine();
    char *message = LLVMGetTargetMachineTriple(machine);
    LLVMSetTarget(symbols->module, message);
    LLVMDisposeMessage(message);
    LLVMMemoryBufferRef buffer;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, symbols->module, LLVMObjectFile, &message,
                                            &buffer)) {
        diagnose_error(recorder->compilation->diagnostics, NO_LOCATION, "%s", message);
        LLVMDisposeMessage(message);
    } else {
        read_sections(recorder, shown, buffer);
        LLVMDisposeMemoryBuffer(buffer);
    }
    LLVMDisposeTargetMachine(machine);
}

static void set_flag(Symbols *symbols, const char *name, uint32_t number)
{
    LLVMAddModuleFlag(symbols->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(constant_i32(symbols->recorder->compilation, number)));
}

void build_symbols(Recorder *recorder, const Shown *shown)
{
    enum { DWARF_VERSION = 4 };
    Symbols symbols = {.recorder = recorder,
                       .context = recorder->compilation->context,
                       .furnished.arena = recorder->arena,
                       .units.arena = recorder->arena};
    symbols.module = LLVMModuleCreateWithNameInContext("symbols", symbols.context);
    symbols.describer = LLVMCreateDIBuilder(symbols.module);
    symbols.triple_type = describe_triple(&symbols);
    set_flag(&symbols, "Debug Info Version", LLVMDebugMetadataVersion());
    set_flag(&symbols, "Dwarf Version", DWARF_VERSION);
    build_function(&symbols, shown);
    emit(&symbols, shown);
    LLVMDisposeDIBuilder(symbols.describer);
    LLVMDisposeModule(symbols.module);
}
