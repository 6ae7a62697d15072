/* The PTX parser and lowering on their own. Programs in tests/programs check what runs. */
#include "unit.h"

#include "compiler/ir.h"
#include "compiler/ptx/ptx.h"
#include "support/file.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#define HEADER ".version 8.0 .target sm_89 .address_size 64 "

static Arena arena;
static LLVMContextRef context;

static int start(void **state)
{
    (void)state;
    context = LLVMContextCreate();
    return 0;
}

static int finish(void **state)
{
    (void)state;
    LLVMContextDispose(context);
    arena_free(&arena);
    return 0;
}

/* The error, or "" for text that became valid IR. */
static const char *refusal(const char *text)
{
    Diagnostics diagnostics = {.text.arena = &arena};
    LLVMModuleRef module = ptx_parse_module(&arena, context, "a.ptx", string_bytes(text),
                                            &(uint32_t){0}, &diagnostics);
    assert_int_equal(diagnostics.errors, module == NULL);
    if (module && LLVMVerifyModule(module, LLVMPrintMessageAction, NULL))
        fail_msg("invalid IR from:\n%s", text);
    if (module)
        LLVMDisposeModule(module);
    return text_string(&diagnostics.text);
}

static void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("expected \"%s\" in \"%s\"", part, text);
}

static void errors_name_the_line_and_the_instruction(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"frob.b32 r;", "instruction 'frob.b32': unknown"},
        {"add.b32 r, r, r;", "instruction 'add.b32': type .b32 is not supported here"},
        {"add.rn.s32 r, r, r;", "instruction 'add.rn.s32': modifier .rn is not supported here"},
        {"add.s32 r, r;", "instruction 'add.s32': takes 3 operands, not 2"},
        {"add.s64 r, r, r;", "instruction 'add.s64': 'r' has 32 bits, where 64 are needed"},
        {"mul.s32 r, r, r;", "instruction 'mul.s32': needs one of these modifiers: lo hi"},
        {"mov.b32 r, s;", "instruction 'mov.b32': 's' is not declared"},
        {"{ .reg .b32 s<2>; mov.b32 r, s2; }", "instruction 'mov.b32': 's2' is not declared"},
        {"@r ret;", "instruction 'ret': 'r' is not a predicate"},
        {"{ inner: } bra inner;", "instruction 'bra': there is no label 'inner' in this scope"},
        {"ld.v4.b32 {r, r}, [0];", "instruction 'ld.v4.b32': an operand must have 4 elements"},
        {"call k;", "instruction 'call': 'k' is not a device function"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            refusal(arena_format(&arena, HEADER ".entry k() {\n.reg .b32 r;\n%s\n}", cases[i][0])),
            arena_format(&arena, "a.ptx:3: error: PTX %s", cases[i][1]));
    assert_contains(refusal("\n\n"), "a.ptx:3: error: PTX: expected '.version'");
    assert_contains(refusal(HEADER ".entry k() { ret }"), "expected an operand, found '}'");
    assert_contains(refusal(HEADER ".global .u32 a = 1 / 0;"), "divided by zero");
    assert_contains(refusal(HEADER ".global .u32 a[1] = {1, 2};"), "too many elements");
}

static const char *repeat(const char *piece, size_t count)
{
    Text text = {.arena = &arena};
    while (count--)
        text_add(&text, piece);
    return text_string(&text);
}

static const char *nested(const char *before, const char *open, const char *middle,
                          const char *close, size_t depth)
{
    return arena_format(&arena, HEADER "%s %s%s%s;", before, repeat(open, depth), middle,
                        repeat(close, depth));
}

static void limits_are_errors(void **state)
{
    (void)state;
    assert_string_equal(refusal(nested(".entry k()", "{", "", "}", PTX_MAX_NESTING)), "");
    assert_contains(refusal(nested(".entry k()", "{", "", "}", PTX_MAX_NESTING + 1)),
                    "nested more");
    assert_contains(refusal(nested(".global .u32 a =", "(", "1", ")", 100000)), "nested more");
    assert_contains(refusal(nested(".global .u32 a =", "1?", "1", ":1", 100000)), "nested more");
    assert_contains(refusal(nested(".global .u32 a[] =", "{", "1", "}", 100000)), "nested more");
    assert_contains(refusal(nested(".global .u32", "a", "", "", PTX_MAX_NAME_LENGTH + 1)),
                    "longer than");
    assert_contains(refusal(HEADER ".global .b8 a[1 << 40][1 << 40];"), "larger than");
    assert_string_equal(
        refusal(HEADER ".entry k() { .reg .b32 r<4000000000>; mov.b32 r3999999999, 0; }"), "");
}

static const char *read_corpus(const char *name)
{
    Bytes text;
    assert_true(file_read(&arena, arena_format(&arena, "corpus/%s.ptx", name), &text));
    return (const char *)text.data;
}

/* Replaces a word or a symbol with another from the same text. */
static const char *mutate(const char *text, uint64_t *seed)
{
    static const char separators[] = " .,;[]{}()\n";
    size_t size = strlen(text);
    const char *target = text + next_random(seed) % size, *source = text + next_random(seed) % size;
    target += strcspn(target, separators);
    source += strcspn(source, separators);
    if (!*target || !*source)
        return text;
    return arena_format(&arena, "%.*s%.*s%s", (int)(target - text), text,
                        (int)strcspn(source + 1, separators) + 1, source,
                        target + 1 + strcspn(target + 1, separators));
}

static void damaged_text_is_refused_or_valid(void **state)
{
    (void)state;
    static const char *const names[] = {"declarations", "instructions"};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(refusal(read_corpus(names[i])), "");
        for (int round = 0; round < 1000; round++) {
            refusal(mutate(read_corpus(names[i]), &seed));
            arena_free(&arena);
        }
    }
}

static LLVMModuleRef parse_ir(const char *text)
{
    LLVMModuleRef module;
    char *message;
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "");
    if (LLVMParseIRInContext2(context, buffer, &module, &message))
        fail_msg("%s", message);
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

/* The constant that a function of inline PTX comes to once it is lowered and optimised. */
static uint64_t evaluate(const char *body)
{
    LLVMModuleRef module =
        parse_ir(arena_format(&arena, "define i64 @f() {\n%s\nret i64 %%result\n}", body));
    Diagnostics diagnostics = {.text.arena = &arena};
    if (!ptx_lower_inline(&arena, module, &diagnostics))
        fail_msg("%s", text_string(&diagnostics.text));
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    assert_null(LLVMRunPasses(module, "verify,sroa,sccp,instsimplify,simplifycfg", NULL, options));
    LLVMDisposePassBuilderOptions(options);
    LLVMBasicBlockRef last = LLVMGetLastBasicBlock(LLVMGetNamedFunction(module, "f"));
    LLVMValueRef result = LLVMGetOperand(LLVMGetBasicBlockTerminator(last), 0);
    assert_non_null(LLVMIsAConstantInt(result));
    uint64_t value = LLVMConstIntGetZExtValue(result);
    LLVMDisposeModule(module);
    return value;
}

/* The text has $0 for its result and $1 to $3 for the operands, all of 64 bits. */
static uint64_t run(const char *text, uint64_t a, uint64_t b, uint64_t c)
{
    return evaluate(arena_format(
        &arena, "%%result = call i64 asm \"%s\", \"=l,l,l,l\"(i64 %lld, i64 %lld, i64 %lld)", text,
        (long long)a, (long long)b, (long long)c));
}

static void names_and_the_carry_outlive_a_statement(void **state)
{
    (void)state;
    assert_int_equal(
        evaluate(
            "call void asm sideeffect \"{ .reg .pred p; .reg .b64 t;\", \"\"()\n"
            "call void asm sideeffect \"setp.eq.u32 p, $0, 5; add.cc.u64 t, -1, 8;\", \"r\"(i32 "
            "5)\n"
            "%result = call i64 asm sideeffect \"@p addc.u64 $0, $0, t; }\", \"=l,0\"(i64 100)"),
        108);
    assert_int_equal(evaluate("%result = call i64 asm \"bra $$L${:uid}; mov.b64 $0, 1; $$L${:uid}: "
                              "shl.b64 $0, $0, $2;\","
                              "\"=l,0,n\"(i64 3, i32 4)"),
                     48);
}

static void a_branch_stays_in_its_statement(void **state)
{
    (void)state;
    LLVMModuleRef module = parse_ir("define void @f() { call void asm \"bra out;\", \"\"()\n"
                                    "call void asm \"out:\", \"\"() ret void }");
    Diagnostics diagnostics = {.text.arena = &arena};
    assert_false(ptx_lower_inline(&arena, module, &diagnostics));
    assert_contains(text_string(&diagnostics.text), "no label 'out' in this asm statement");
}

static void truth_tables_hold_for_every_bit(void **state)
{
    (void)state;
    for (unsigned table = 0; table < 256; table++)
        assert_int_equal(
            run(arena_format(&arena, "lop3.b32 $0, $1, $2, $3, %u;", table), 0xf0, 0xcc, 0xaa) &
                0xff,
            table);
}

static uint64_t awkward_number(uint64_t *seed)
{
    uint64_t bits = next_random(seed);
    return (uint64_t)((int64_t)bits >> next_random(seed) % 2 * 63);
}

static void carry_chains_are_wide_arithmetic(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        uint64_t a = awkward_number(&seed), b = awkward_number(&seed), c = awkward_number(&seed);
        unsigned __int128 x = (unsigned __int128)a << 64 | b, y = (unsigned __int128)c << 64 | a;
        assert_int_equal(run("add.cc.u64 $0, $2, $1; addc.u64 $0, $1, $3;", a, b, c),
                         (uint64_t)((x + y) >> 64));
        assert_int_equal(
            run("sub.cc.u64 $0, $2, $1; subc.cc.u64 $0, $1, $3; subc.u64 $0, 0, 0;", a, b, c),
            -(uint64_t)(x < y));
    }
}

/* The manual defines both one bit at a time. */
static void fields_follow_their_definitions(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        uint64_t a = next_random(&seed), position = next_random(&seed) % 80,
                 length = next_random(&seed) % 80;
        uint64_t last = position + length - 1 < 63 ? position + length - 1 : 63;
        uint64_t sign = length ? a >> last & 1 : 0, extracted = 0, inserted = 0;
        for (uint64_t i = 0; i < 64; i++) {
            bool inside = i < length && position + i < 64;
            extracted |= (inside ? a >> (position + i) & 1 : sign) << i;
            inserted |= inside ? (a >> i & 1) << (position + i) : 0;
        }
        assert_int_equal(run("bfe.s64 $0, $1, $2, $3;", a, position, length), extracted);
        assert_int_equal(run("bfi.b64 $0, $1, 0, $2, $3;", a, position, length), inserted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_name_the_line_and_the_instruction),
        cmocka_unit_test(limits_are_errors),
        cmocka_unit_test(damaged_text_is_refused_or_valid),
        cmocka_unit_test(names_and_the_carry_outlive_a_statement),
        cmocka_unit_test(a_branch_stays_in_its_statement),
        cmocka_unit_test(truth_tables_hold_for_every_bit),
        cmocka_unit_test(carry_chains_are_wide_arithmetic),
        cmocka_unit_test(fields_follow_their_definitions),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
