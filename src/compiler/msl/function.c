/* A function's body, statement by statement. */
#include "compiler/intrinsics.h"
#include "compiler/msl/printer.h"
#include "compiler/msl/structure.h"

#include <string.h>

/* How many operations deep an expression may be before it gets a name. */
enum { DEEPEST_EXPRESSION = 3 };

typedef struct {
    Printer *printer;
    Text *out;
    LLVMValueRef function;
    Map declared;   /* values that are assigned, their variable having been declared earlier */
    unsigned loops; /* around the statement in hand */
} Body;

static void print_scope(Body *body, const Scope *scope);

PRINTF_LIKE(3, 4)
static void line(const Body *body, unsigned depth, const char *format, ...)
{
    text_format(body->out, "%*s", (int)(4 * depth + 4), "");
    va_list arguments;
    va_start(arguments, format);
    text_vformat(body->out, format, arguments);
    va_end(arguments);
    text_add(body->out, "\n");
}

static const char *name_value(Printer *printer, LLVMValueRef value)
{
    LLVMTypeKind kind = ir_kind(value);
    int letter = kind == LLVMPointerTypeKind                             ? 'p'
                 : kind == LLVMFloatTypeKind || kind == LLVMHalfTypeKind ? 'f'
                 : LLVMTypeOf(value) == printer->compilation->i1         ? 'c'
                                                                         : 'v';
    Expression name = SIMPLE(printer, "%c%zu", letter, ++printer->value_count);
    bind_expression(printer, value, name);
    return name.text;
}

/* The value may be computed later, where it is used: no variable changes within a block. */
static bool can_fold(LLVMValueRef instruction)
{
    LLVMUseRef use = LLVMGetFirstUse(instruction);
    if (!use || LLVMGetNextUse(use) || ir_accessed_address(instruction))
        return false;
    LLVMValueRef callee = ir_callee(instruction), user = LLVMGetUser(use);
    if (callee && !intrinsic_of(instruction) && !ir_has_attribute(callee, "speculatable"))
        return false;
    return !LLVMIsAPHINode(user) &&
           LLVMGetInstructionParent(user) == LLVMGetInstructionParent(instruction);
}

static unsigned folded_depth(const Printer *printer, LLVMValueRef instruction)
{
    unsigned depth = 0;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        const Expression *operand =
            map_get(&printer->expressions, LLVMGetOperand(instruction, (unsigned)i));
        if (operand && operand->depth > depth)
            depth = operand->depth;
    }
    return depth + 1;
}

static void print_instruction(Body *body, LLVMValueRef instruction, unsigned depth)
{
    Printer *printer = body->printer;
    Expression expression = operation_expression(printer, instruction);
    expression.depth = folded_depth(printer, instruction);
    if (map_get(&body->declared, instruction))
        line(body, depth, "%s = %s;", expression_of(printer, instruction).text, expression.text);
    else if (can_fold(instruction) && expression.depth < DEEPEST_EXPRESSION)
        bind_expression(printer, instruction, expression);
    else if (!LLVMGetFirstUse(instruction) && !LLVMIsALoadInst(instruction))
        line(body, depth, "%s;", expression.text);
    else
        line(body, depth, "%s = %s;",
             declarator(printer, LLVMTypeOf(instruction), name_value(printer, instruction)),
             expression.text);
}

static bool has_text(LLVMValueRef instruction)
{
    return !LLVMIsAPHINode(instruction) && !LLVMIsAAllocaInst(instruction) &&
           !LLVMIsATerminatorInst(instruction);
}

static bool is_phi_of(LLVMValueRef value, LLVMBasicBlockRef block)
{
    return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == block;
}

/* The phis take their values at once, so one that feeds another is read first. */
static void print_jump(Body *body, const Statement *jump, unsigned depth)
{
    Printer *printer = body->printer;
    StringList assignments = {0};
    for (LLVMValueRef phi = LLVMGetFirstInstruction(jump->target); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef value = ir_incoming_from(phi, jump->block);
        if (value == phi)
            continue;
        const char *source = expression_of(printer, value).text;
        if (is_phi_of(value, jump->target)) {
            const char *saved = arena_format(printer->arena, "old%zu", ++printer->value_count);
            line(body, depth, "%s = %s;", declarator(printer, LLVMTypeOf(phi), saved), source);
            source = saved;
        }
        LIST_PUSH(
            printer->arena, &assignments,
            arena_format(printer->arena, "%s = %s;", expression_of(printer, phi).text, source));
    }
    FOR_EACH (assignment, assignments)
        line(body, depth, "%s", *assignment);
    if (jump->flag && jump->flag->number)
        line(body, depth, "go%zu = true;", jump->flag->number);
}

static bool is_empty(const Scope *scope)
{
    if (!scope)
        return true;
    FOR_EACH (each, scope->statements) {
        const Statement *statement = *each;
        bool silent_jump = statement->kind == STATEMENT_JUMP &&
                           !(statement->flag && statement->flag->number) &&
                           !LLVMIsAPHINode(LLVMGetFirstInstruction(statement->target));
        bool silent_block =
            statement->kind == STATEMENT_BLOCK && !has_text(ir_first_after_phis(statement->block));
        if (!silent_jump && !silent_block)
            return false;
    }
    return true;
}

static void print_if(Body *body, const Statement *branch, unsigned depth)
{
    Printer *printer = body->printer;
    bool swapped = is_empty(branch->body) && !is_empty(branch->otherwise);
    if (branch->flag)
        line(body, depth, "if (go%zu) {", branch->flag->number);
    else if (branch->negated != swapped)
        line(body, depth, "if (!%s) {", operand_text(printer, branch->value));
    else
        line(body, depth, "if (%s) {", expression_of(printer, branch->value).text);
    print_scope(body, swapped ? branch->otherwise : branch->body);
    if (!swapped && !is_empty(branch->otherwise)) {
        line(body, depth, "} else {");
        print_scope(body, branch->otherwise);
    }
    line(body, depth, "}");
}

/* The source asked for it with `#pragma unroll 1`, or LLVM has unrolled the loop as asked. */
static bool forbids_unrolling(Printer *printer, LLVMBasicBlockRef header)
{
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(header)) {
        LLVMValueRef hints = ir_metadata(LLVMGetUser(use), "llvm.loop");
        for (int i = 1; hints && i < LLVMGetNumOperands(hints); i++) {
            LLVMValueRef hint = LLVMGetOperand(hints, (unsigned)i);
            LLVMValueRef label = hint && LLVMGetNumOperands(hint) ? LLVMGetOperand(hint, 0) : NULL;
            unsigned length;
            const char *text = label ? LLVMGetMDString(label, &length) : NULL;
            if (text &&
                string_equals(arena_copy(printer->arena, text, length), "llvm.loop.unroll.disable"))
                return true;
        }
    }
    return false;
}

static void print_return(Body *body, LLVMValueRef value, unsigned depth)
{
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(body->function));
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind)
        line(body, depth, "return;");
    else
        line(body, depth, "return %s;",
             expression_of(body->printer, value ? value : LLVMGetPoison(type)).text);
}

/* Flags hide that a variable is set before it is read. Left uninitialised, it would be kept in a
 * register around every loop that encloses it. */
static void declare(Body *body, LLVMValueRef variable, unsigned depth)
{
    Printer *printer = body->printer;
    LLVMTypeRef type = LLVMTypeOf(variable);
    const char *text = declarator(printer, type, name_value(printer, variable));
    if (body->loops && !ir_is_composite(type))
        line(body, depth, "%s = %s;", text, expression_of(printer, LLVMGetPoison(type)).text);
    else
        line(body, depth, "%s;", text);
}

static void print_statement(Body *body, const Statement *statement, unsigned depth)
{
    Printer *printer = body->printer;
    FOR_EACH (variable, statement->variables)
        declare(body, *variable, depth);
    FOR_EACH (flag, statement->flags)
        line(body, depth, "bool go%zu = false;", (*flag)->number);

    switch (statement->kind) {
    case STATEMENT_BLOCK:
        FOR_EACH_INSTRUCTION (instruction, statement->block)
            if (has_text(instruction))
                print_instruction(body, instruction, depth);
        break;
    case STATEMENT_JUMP: print_jump(body, statement, depth); break;
    case STATEMENT_IF: print_if(body, statement, depth); break;
    case STATEMENT_LOOP:
        if (forbids_unrolling(printer, statement->block))
            line(body, depth, "#pragma clang loop unroll(disable)");
        line(body, depth, "while (true) {");
        body->loops++;
        print_scope(body, statement->body);
        body->loops--;
        line(body, depth, "}");
        break;
    case STATEMENT_BREAK: line(body, depth, "break;"); break;
    case STATEMENT_RETURN: print_return(body, statement->value, depth); break;
    }
}

static void print_scope(Body *body, const Scope *scope)
{
    FOR_EACH (statement, scope->statements)
        print_statement(body, *statement, scope->depth);
}

void print_body(Printer *printer, Text *out, LLVMValueRef function)
{
    Scope *root = structure_function(printer->arena, function);
    Body body = {printer, out, function, structure_declare(printer->arena, root), 0};
    /* They stay uninitialised: Apple's compiler has lost writes to a local array that was not. */
    ValueList instructions = ir_instructions(printer->arena, function);
    FOR_EACH (local, instructions) {
        if (!LLVMIsAAllocaInst(*local))
            continue;
        const char *name = arena_format(printer->arena, "local%zu", ++printer->value_count);
        line(&body, 0, "%s;", storage_declaration(printer, *local, name));
        bind_expression(printer, *local, COMPOUND(printer, "(thread uchar *)%s", name));
    }
    print_scope(&body, root);
}
