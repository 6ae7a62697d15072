#include "compiler/ir.h"

#include "support/map.h"
#include "support/settings.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

ValueList ir_defined_functions(Arena *arena, LLVMModuleRef module)
{
    ValueList functions = {0};
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            LIST_PUSH(arena, &functions, function);
    return functions;
}

ValueList ir_globals(Arena *arena, LLVMModuleRef module)
{
    ValueList globals = {0};
    FOR_EACH_GLOBAL (global, module)
        LIST_PUSH(arena, &globals, global);
    return globals;
}

static void add_instructions(Arena *arena, ValueList *list, LLVMValueRef function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            LIST_PUSH(arena, list, instruction);
}

ValueList ir_instructions(Arena *arena, LLVMValueRef function)
{
    ValueList instructions = {0};
    add_instructions(arena, &instructions, function);
    return instructions;
}

ValueList ir_module_instructions(Arena *arena, LLVMModuleRef module)
{
    ValueList instructions = {0};
    FOR_EACH_FUNCTION (function, module)
        add_instructions(arena, &instructions, function);
    return instructions;
}

ValueList ir_users(Arena *arena, LLVMValueRef value)
{
    ValueList users = {0};
    Map seen = {.arena = arena};
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!map_get(&seen, user))
            LIST_PUSH(arena, &users, user);
        map_put(&seen, user, user);
    }
    return users;
}

ValueList ir_calls_to(Arena *arena, LLVMModuleRef module, const char *name)
{
    ValueList calls = {0};
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    ValueList users = function ? ir_users(arena, function) : calls;
    FOR_EACH (user, users)
        if (ir_callee(*user) == function)
            LIST_PUSH(arena, &calls, *user);
    return calls;
}

const char *ir_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

void ir_set_name(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

LLVMOpcode ir_opcode(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

LLVMValueRef ir_callee(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

const char *ir_callee_name(LLVMValueRef value)
{
    LLVMValueRef callee = ir_callee(value);
    return callee ? ir_name(callee) : "";
}

LLVMValueRef ir_parent_function(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMValueRef ir_first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

LLVMValueRef ir_incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == block)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

bool ir_is_used(LLVMValueRef value)
{
    FOR_EACH_USE (use, value)
        if (!LLVMIsAConstantExpr(LLVMGetUser(use)) || ir_is_used(LLVMGetUser(use)))
            return true;
    return false;
}

bool ir_is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv;
}

bool ir_is_zero(LLVMValueRef value)
{
    return LLVMIsAConstant(value) && LLVMIsNull(value);
}

LLVMValueRef ir_pointer_base(LLVMValueRef pointer)
{
    while (ir_opcode(pointer) == LLVMGetElementPtr || ir_opcode(pointer) == LLVMAddrSpaceCast)
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

LLVMValueRef ir_accessed_address(LLVMValueRef value)
{
    switch (ir_opcode(value)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return LLVMGetOperand(value, 0);
    case LLVMStore: return LLVMGetOperand(value, 1);
    default: return NULL;
    }
}

ElementAddress ir_element_address(Arena *arena, LLVMModuleRef module, LLVMValueRef gep)
{
    ElementAddress address = {0};
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    uint64_t offset = 0;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, (unsigned)i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            offset += ir_member_offset(module, type, LLVMConstIntGetZExtValue(index));
            type = ir_member_type(type, LLVMConstIntGetZExtValue(index));
            continue;
        }
        if (i > 1)
            type = LLVMGetElementType(type);
        uint64_t stride = ir_size_of(module, type);
        if (LLVMIsAConstantInt(index))
            offset += (uint64_t)LLVMConstIntGetSExtValue(index) * stride;
        else if (stride)
            LIST_PUSH(arena, &address.terms, (AddressTerm){index, stride});
    }
    address.offset = (int64_t)offset;
    return address;
}

LLVMTypeKind ir_kind(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value));
}

unsigned ir_scalar_bits(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type);
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind: return 16;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind: return 64;
    default: return 0;
    }
}

unsigned ir_space(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

uint64_t ir_size_of(LLVMModuleRef module, LLVMTypeRef type)
{
    return LLVMTypeIsSized(type) ? LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type) : 0;
}

uint64_t ir_member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind: return LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    default: return 0;
    }
}

LLVMTypeRef ir_member_type(LLVMTypeRef type, uint64_t index)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMStructGetTypeAtIndex(type, (unsigned)index);
    return LLVMGetElementType(type);
}

uint64_t ir_member_offset(LLVMModuleRef module, LLVMTypeRef type, uint64_t index)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(LLVMGetModuleDataLayout(module), type, (unsigned)index);
    return index * ir_size_of(module, LLVMGetElementType(type));
}

bool ir_is_composite(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
}

uint64_t ir_object_size(LLVMModuleRef module, LLVMValueRef object)
{
    if (!LLVMIsAAllocaInst(object))
        return ir_size_of(module, LLVMGlobalGetValueType(object));
    return ir_size_of(module, LLVMGetAllocatedType(object)) *
           LLVMConstIntGetZExtValue(LLVMGetOperand(object, 0));
}

unsigned ir_object_alignment(LLVMModuleRef module, LLVMValueRef object)
{
    unsigned stated = LLVMGetAlignment(object);
    if (stated)
        return stated;
    return LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(module), object);
}

unsigned ir_alignment_at(uint64_t offset)
{
    return 1U << __builtin_ctzll(offset | 16);
}

LLVMValueRef ir_metadata(LLVMValueRef instruction, const char *kind)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    return LLVMGetMetadata(instruction,
                           LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind)));
}

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void ir_add_attribute(LLVMValueRef function, const char *name)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context, attribute_kind(name), 0));
}

void ir_mark_pure(LLVMValueRef function)
{
    /* A `memory` attribute of zero is memory(none). */
    ir_add_attribute(function, "memory");
    ir_add_attribute(function, "nounwind");
    ir_add_attribute(function, "willreturn");
}

void ir_remove_attribute(LLVMValueRef function, const char *name)
{
    if (LLVMIsACallInst(function))
        LLVMRemoveCallSiteEnumAttribute(function, LLVMAttributeFunctionIndex, attribute_kind(name));
    else
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

const char *ir_string_attribute(Arena *arena, LLVMValueRef function, const char *name)
{
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                               name, (unsigned)strlen(name));
    if (!attribute)
        return NULL;
    unsigned length;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return arena_copy(arena, value, length);
}

uint64_t ir_argument_alignment(LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef aligned = LLVMGetCallSiteEnumAttribute(
        call, index + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
    return aligned ? LLVMGetEnumAttributeValue(aligned) : 1;
}

const char *ir_scope_path(Arena *arena, LLVMMetadataRef scope)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
    if (!file)
        return "";
    unsigned length;
    const char *name = LLVMDIFileGetFilename(file, &length);
    name = arena_copy(arena, name, length);
    const char *folder = LLVMDIFileGetDirectory(file, &length);
    return name[0] == '/' || !length ? name
                                     : arena_format(arena, "%.*s/%s", (int)length, folder, name);
}

bool ir_is_toolkit_scope(Arena *arena, LLVMMetadataRef scope)
{
    const char *path = ir_scope_path(arena, scope);
    return string_starts_with(path, toolkit_path(arena, "include/"));
}

SourceLocation ir_location(Arena *arena, LLVMValueRef value)
{
    SourceLocation where = NO_LOCATION;
    unsigned length = 0;
    if (!LLVMIsAInstruction(value)) {
        const char *name = LLVMGetDebugLocFilename(value, &length);
        return length
                   ? (SourceLocation){arena_copy(arena, name, length), LLVMGetDebugLocLine(value)}
                   : where;
    }
    for (LLVMMetadataRef place = LLVMInstructionGetDebugLoc(value); place;
         place = LLVMDILocationGetInlinedAt(place)) {
        LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(place));
        if (!file || !LLVMDILocationGetLine(place))
            continue;
        const char *name = LLVMDIFileGetFilename(file, &length);
        where = (SourceLocation){arena_copy(arena, name, length), LLVMDILocationGetLine(place)};
        if (!ir_is_toolkit_scope(arena, LLVMDILocationGetScope(place)))
            break;
    }
    return where.file ? where : ir_location(arena, ir_parent_function(value));
}

const char *ir_type_text(Arena *arena, LLVMTypeRef type)
{
    char *message = LLVMPrintTypeToString(type);
    const char *text = arena_string(arena, message);
    LLVMDisposeMessage(message);
    return text;
}
