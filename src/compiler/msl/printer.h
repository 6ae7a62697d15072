/* What the parts of the MSL printer share. The printer only prints: lower/ has made the IR say
 * nothing that MSL cannot. */
#ifndef CUPEL_COMPILER_MSL_PRINTER_H
#define CUPEL_COMPILER_MSL_PRINTER_H

#include "compiler/compilation.h"

typedef struct {
    const char *text;
    bool needs_brackets; /* as the operand of another */
    unsigned depth;      /* of operations folded into it */
} Expression;

typedef struct {
    Compilation *compilation;
    Arena *arena;
    Map expressions; /* each value's name, or the expression that stands in its one use */
    Map global_names, taken_names;
    Text tables, helpers, shared_variables; /* the definitions of those in use so far */
    size_t value_count;
    bool coherent;   /* other blocks must see the kernel's writes to global memory, and it theirs */
    bool renumbered; /* lanes are numbered so that CUDA's fragments lie where Metal wants them */
} Printer;

static inline void require_language(Printer *printer, uint32_t language)
{
    uint32_t *required = &printer->compilation->translation.language;
    *required = language > *required ? language : *required;
}

/* A pass: fills in the translation's source, entry and language. */
void print_msl(Compilation *compilation);

/* Appends a function's statements. Its parameters have been bound. */
void print_body(Printer *printer, Text *out, LLVMValueRef function);
/* The name of a function, or of a pointer to a variable. Either is now known to be in use. */
const char *global_name(Printer *printer, LLVMValueRef global);
/* The declaration of an array that holds a variable or an alloca. */
const char *storage_declaration(Printer *printer, LLVMValueRef object, const char *name);

const char *type_name(Printer *printer, LLVMTypeRef type);
/* `type name`, spaced as C programmers do. */
const char *declarator(Printer *printer, LLVMTypeRef type, const char *name);
Expression expression_of(Printer *printer, LLVMValueRef value);
/* With brackets, where it needs them as an operand. */
const char *operand_text(Printer *printer, LLVMValueRef value);
void bind_expression(Printer *printer, LLVMValueRef value, Expression expression);
/* An instruction's own operation. A store is an assignment. */
Expression operation_expression(Printer *printer, LLVMValueRef operation);
Expression access_expression(Printer *printer, LLVMValueRef access);
Expression call_expression(Printer *printer, LLVMValueRef call);
/* Reports an operation that should have been lowered. */
Expression unprintable(Printer *printer, LLVMValueRef value);

/* The template arguments of cu::probe, for each kind of matmul2d that the kernel has. */
StringList tensor_types_in_use(Printer *printer);
/* The source of the kernel's layout probe, or "" if it needs none. */
const char *print_probe(Printer *printer);

void print_includes(const Printer *printer, Text *out);
/* The definitions that `body` refers to as cu::<name>. */
void print_prelude(Arena *arena, Text *out, const char *body);

#define SIMPLE(printer, ...) ((Expression){.text = arena_format((printer)->arena, __VA_ARGS__)})
#define COMPOUND(printer, ...) \
    ((Expression){.text = arena_format((printer)->arena, __VA_ARGS__), .needs_brackets = true})

#endif
